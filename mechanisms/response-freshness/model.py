import re

from hypothesis import strategies as st

TIMED = ["max-age", "s-maxage", "stale-while-revalidate"]
FLAGS = ["public", "must-revalidate", "private", "no-store"]
DIRECTIVE = re.compile(r'([a-z-]+)(?:="?([0-9]+)"?)?')

seconds = st.sampled_from([0, 1, 5, 30, 60, 120])
timed = st.builds(str.format, st.sampled_from(["{}={}", "{}={}", '{}="{}"']), st.sampled_from(TIMED), seconds)
spellings = st.sampled_from([str.lower] * 4 + [str.title, str.upper])
directives = st.builds(lambda spell, text: spell(text), spellings, timed | timed.map(str) | st.sampled_from(FLAGS))
headers = st.builds(str.join, st.sampled_from([", ", ","]), st.lists(directives, max_size=4))
inputs = st.tuples(headers, seconds | st.integers(0, 200), st.booleans())


def valid(header, age, shared):
    one = "|".join(FLAGS + [f'{name}=([0-9]+|"[0-9]+")' for name in TIMED])
    return age >= 0 and re.fullmatch(f"(({one})(, ?({one}))*)?", header, re.IGNORECASE | re.ASCII) is not None


def reference(header, age, shared):
    found = {}
    for name, value in DIRECTIVE.findall(header.lower()):
        found.setdefault(name, value)
    if "no-store" in found or (shared and "private" in found):
        return ["uncacheable", 0]
    lifetime = int(found.get("max-age", 60))
    if shared:
        lifetime = int(found.get("s-maxage", lifetime))
    if age < lifetime:
        return ["fresh", lifetime - age]
    end = lifetime + int(found.get("stale-while-revalidate", 0))
    if age < end and "must-revalidate" not in found:
        return ["stale", end - age]
    return ["expired", 0]
