from hypothesis import strategies as st

heading = st.tuples(st.integers(1, 5), st.sampled_from([" Intro", " Use", "  Notes ", " Index *", "tag", " "]))
line = st.one_of(heading.map(lambda pair: "#" * pair[0] + pair[1]), st.sampled_from(["text", "", "~~~", " # x"]))
inputs = st.tuples(st.lists(line, max_size=10), st.integers(1, 4))


def valid(lines, depth):
    lines_fit = all(len(line) <= 60 and all(" " <= char <= "~" for char in line) for line in lines)
    return lines_fit and len(lines) <= 40 and 1 <= depth <= 6


def reference(lines, depth):
    contents = []
    counters = []
    fenced = False
    for line in lines:
        if line.startswith("~~~"):
            fenced = not fenced
            continue
        rest = line.lstrip("#")
        level = len(line) - len(rest)
        title = rest.strip()
        if fenced or not 1 <= level <= depth or not rest.startswith(" ") or not title:
            continue
        if title.endswith(" *"):
            contents.append(title[:-2].rstrip())
            continue
        counters = (counters + [0] * level)[:level]
        counters[-1] += 1
        contents.append(".".join(map(str, counters)) + " " + title)
    return contents
