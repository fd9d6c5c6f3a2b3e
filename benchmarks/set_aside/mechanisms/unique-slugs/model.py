from hypothesis import strategies as st

inputs = st.tuples(st.lists(st.text("abAB12 -_'!", max_size=10), max_size=5), st.integers(1, 12))


def valid(titles, width):
    return len(titles) <= 30 and all(len(title) <= 200 for title in titles) and 1 <= width <= 200


def reference(titles, width):
    slugs = []
    for title in titles:
        text = ""
        for char in title.replace("'", ""):
            text += char.lower() if char.isascii() and char.isalnum() else " "
        base = "-".join(text.split())[:width].rstrip("-") or "item"
        slug, number = base, 1
        while slug in slugs:
            number += 1
            slug = f"{base}-{number}"
        slugs.append(slug)
    return slugs
