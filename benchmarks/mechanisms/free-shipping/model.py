from hypothesis import strategies as st

line = st.fixed_dictionaries({"price": st.integers(1, 9999), "quantity": st.integers(1, 9)})
inputs = st.tuples(st.lists(line, min_size=1, max_size=6))


def valid(lines):
    return 1 <= len(lines) <= 6 and all(1 <= line["price"] <= 9999 and 1 <= line["quantity"] <= 9 for line in lines)


def reference(lines):
    subtotal = sum(line["price"] * line["quantity"] for line in lines)
    items = sum(line["quantity"] for line in lines)
    shipping = 0 if subtotal >= 25000 else 495 + 40 * max(0, items - 3)
    return {"subtotal": subtotal, "shipping": shipping, "total": subtotal + shipping}
