"""Which parameters a description limits in words that inference can't read. Those stay close to their examples."""

import re
from collections.abc import Sequence

from authoring.generation.inference.clues import Clues

_PRESUMES = (
    r"\b(must|assum(es?|ed|ing)|expect(s|ed to)|precondition|guaranteed|un(defined|specified)|well-formed|requires"
    r"|(has|have|needs?) to (be|contain|have)|do(n't| not) (pass|call)|only (works|supports|accepts|defined)"
    r"|consists? of|each of which|(same|equal)[ -](length|size)|no (smaller|larger|greater|longer|shorter) than)\b"
)
# These may as well speak of the result, so they count only where the input is their subject.
_DESCRIBES = (
    r"should (be(?! \w+ed\b)|have|not|contain)|made (up )?of|(?<!, )separated by|already|(of|in) the form"
    r"|at (least|most)|no (more|less|fewer)|never|exactly|(is|are) (a |all )?valid|(greater|less) than|sums? to"
    r"|(holds?|contains?|has|is|are) only|(holds?|contains?|has) no(?! effect)|a single (character|letter|digit)"
)
# A type, or a sign that `stated_range` reads.
_UNDERSTOOD = (
    r"(must|should) be (an? )?(positive|non-? ?negative)?"
    r" ?(unicode|str(ing)?|bytes|int(eger)?|number|float|bool(ean)?|list|dict|callable|iterable)?\W*$"
)
_CHECKS_IT = r"\braise|error|exception|otherwise|invalid|\bif\b"


def presumed(clues: Clues, names: Sequence[str], required: Sequence[str]) -> frozenset[str]:
    """A limit that names no parameter may be on any that is `required`."""
    found: set[str] = set()
    for sentence in _sentences(clues, names):
        named = [name for name in names if re.search(rf"\b{name.lower()}\b", sentence)]
        if _is_a_limit(sentence, named):
            found.update(named or required)
    return frozenset(found)


def _sentences(clues: Clues, names: Sequence[str]) -> list[str]:
    """Each sentence of a parameter's entry starts with that name."""
    body, entry = clues.text_on_input, rf"[ *-]*({'|'.join(names).lower()}) ?(?:\(.*\))?(?::|--)"
    found = []
    for part in re.split(rf"(?m)^(?={entry})|\n\s*\n", body):
        head = re.match(entry, part or "")
        sentences = re.split(r"\.\s", re.sub("[`*]", "", " ".join((part or "").split())))
        found += [f"{head[1]}: {each}" if head else each for each in sentences]
    return found


def _is_a_limit(sentence: str, named: Sequence[str]) -> bool:
    sentence, name = re.sub(_UNDERSTOOD, "", sentence), "|".join([*map(str.lower, named), "input", "argument"])
    subject = rf"(^({name}): .*|\b(given|takes)\b.*|\b({name})s?( \w+){{0,4}},? )"
    is_limit = re.search(_PRESUMES, sentence) or re.search(rf"{subject}\b({_DESCRIBES})\b", sentence)
    return bool(is_limit) and not re.search(_CHECKS_IT, sentence)
