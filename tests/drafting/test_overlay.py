import pytest

from authoring.generation.drafting.edit_finding import as_edits
from authoring.generation.drafting.overlay import changes, laid_over
from authoring.mutation.mutants import written_mutants
from authoring.source.edits import Editor
from authoring.source.fingerprint import fingerprint
from authoring.source.module import Module
from authoring.source.stripping import stripped
from authoring.source.text import syntax_error

LIBRARY = '''import re

_WORD = re.compile(r"\\w+")  # a word


def reference(text: str, limit: int = 3) -> list[str]:
  """The first words.

  >>> reference("a b")
  """
  found: list[str] = []
  # Nothing to do.
  if limit <= 0:
    return found
  for word in _WORD.findall(
      text.strip("_-"),  # not the edges
  ):
    if len(found) < limit: found.append(word)
  return found
'''
BARE = stripped(LIBRARY)


def test_a_patch_in_another_layout_changes_nothing():
    patch = BARE.replace("  ", "    ").replace('"_-"', "'_-'").replace("limit <= 0", "(limit<=0)")
    assert changes(LIBRARY, patch) == []


@pytest.mark.parametrize(
    ("old", "new", "result"),
    [
        ("limit <= 0", "limit < 0", ("limit <= 0", "limit < 0")),
        ('"_-"', "'_'", ('"_-"', '"_"')),
        ('r"\\w+"', "'\\\\w*'", ('r"\\w+"', 'r"\\w*"')),
        ("  if limit <= 0:\n    return found\n", "", ("  # Nothing to do.\n  if limit <= 0:\n    return found\n", "")),
        ("  found = []\n", "  text += ' '\n  found = []\n", ("  found: list", '  text += " "\n  found: list')),
    ],
)
def test_only_the_changed_tokens_are_rewritten(old, new, result):
    assert laid_over(LIBRARY, BARE.replace(old, new)) == LIBRARY.replace(*result)


def test_a_patch_may_leave_definitions_out_and_bring_new_ones():
    patch = "import math\ndef reference(text, limit=3):\n    return cut(text)\ndef cut(text):\n    return math.pi\n"
    namespace = {}
    exec(laid_over(LIBRARY, patch), namespace)
    assert (round(namespace["reference"]("a")), namespace["_WORD"].pattern) == (3, "\\w+")
    assert namespace["reference"].__doc__.startswith("The first words.")


def test_every_mutant_becomes_edits_that_keep_the_docstring_and_annotations():
    editor = Editor(Module(LIBRARY))
    patches = [code for each in written_mutants(LIBRARY) if not syntax_error(code := each.apply(LIBRARY))]
    assert len(patches) > 30
    for patch in patches:
        edited = editor.apply(as_edits(editor, laid_over(LIBRARY, patch)))
        assert fingerprint(stripped(edited)) == fingerprint(stripped(patch))
        assert all(each in edited for each in ('"""The first words.', "text: str, limit: int", "-> list[str]"))
