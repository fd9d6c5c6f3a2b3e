import re

from hypothesis import strategies as st

words = st.sampled_from(["a", "to", "the", "wrap", "lines", "margin", "paragraph", "typographical"])
paragraphs = st.builds(str.join, st.sampled_from([" ", " ", "  "]), st.lists(words, max_size=4))
texts = st.lists(paragraphs, min_size=1, max_size=3).map("\n".join)
inputs = st.integers(2, 14).flatmap(lambda width: st.tuples(texts, st.just(width), st.integers(0, min(4, width - 1))))


def valid(text, width, indent):
    return re.fullmatch(r"[A-Za-z \n]*", text) is not None and 0 <= indent < width <= 10_000


def reference(text, width, indent):
    lines = []
    for paragraph in text.split("\n"):
        margin = 0
        line, words = "", paragraph.split()
        while words:
            room = width - margin
            joined = line + " " + words[0] if line else words[0]
            if len(joined) <= room:
                line = joined
                del words[0]
                continue
            if not line:
                line, words[0] = joined[:room], joined[room:]
            lines.append(" " * margin + line)
            margin, line = indent, ""
        lines.append(" " * margin + line)
    return lines
