from hypothesis import strategies as st

number = st.integers(0, 15).map(str)
item = number | st.tuples(number | st.just(""), number | st.just("")).map("-".join) | st.text("12- x", max_size=4)
inputs = st.tuples(st.lists(item, max_size=4).map(",".join), st.integers(1, 12))


def valid(text, count):
    return len(text) <= 100 and 1 <= count <= 500


def reference(text, count):
    pages = []
    for item in text.split(","):
        item = item.strip(" ")
        if not item:
            continue
        left, dash, right = item.partition("-")
        digits = left + right
        if not (digits.isascii() and digits.isdigit()):
            raise ValueError(item)
        first = int(left) if left else 1
        last = first
        if dash:
            last = int(right) if right else max(first, count)
        if first == 0 or first > last:
            raise ValueError(item)
        for page in range(first, min(last, count) + 1):
            if page not in pages:
                pages.append(page)
    return pages
