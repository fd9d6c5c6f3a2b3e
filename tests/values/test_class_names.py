from authoring.api import emit, score

MODEL = """
from dataclasses import dataclass
from hypothesis import strategies as st

@dataclass(frozen=True)
class N:
    size: int

class check:
    class Inner:
        def __init__(self, item):
            self.item = item
    def __init__(self, item):
        self.inner = check.Inner(item)

inputs = st.tuples(st.builds(N, st.integers(0, 20)))

def reference(item):
    return check(N(0) if isinstance(item, N) and item.size > 5 else item)
"""


def test_classes_named_like_a_scripts_own_names_are_known_by_the_authors_names(project):
    project.add("m", MODEL, {"slip": (("> 5", "> 6"), ("> 5", "> 4"))}, "values: python")
    report = emit(root=project.root, jobs=1)
    assert len(report.new) == 5
    candidate = MODEL.replace("reference", "solve").replace("from hypothesis", "# ").replace("inputs =", "# ")
    assert score(report.new[0], candidate, root=project.root).repaired
