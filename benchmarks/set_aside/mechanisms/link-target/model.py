from hypothesis import strategies as st

path = st.lists(st.sampled_from(["a", "b", "doc.txt", ".", "..", ""]), max_size=5).map("/".join)
inputs = st.tuples(path.map(lambda text: "/" + text), path)


def valid(page, link):
    return page.startswith("/") and len(page) <= 200 and len(link) <= 200


def reference(page, link):
    if link.startswith("/"):
        path = link
    elif link:
        path = page[: page.rindex("/") + 1] + link
    else:
        path = page
    segments = path.split("/")
    kept = []
    for segment in segments:
        if segment == "..":
            kept = kept[:-1]
        elif segment not in ("", "."):
            kept.append(segment)
    result = "/" + "/".join(kept)
    if kept and segments[-1] in ("", ".", ".."):
        result += "/"
    return result
