from hypothesis import strategies as st

corners = st.tuples(st.integers(0, 6), st.integers(0, 6))
inputs = st.tuples(st.lists(corners, min_size=3, max_size=7, unique=True), corners)


def valid(polygon, point):
    is_distinct = len({tuple(vertex) for vertex in polygon}) == len(polygon)
    return len(polygon) >= 3 and is_distinct and all(len(pair) == 2 for pair in [point, *polygon])


def between(value, a, b):
    return min(a, b) <= value <= max(a, b)


def reference(polygon, point):
    x, y = point
    winding = 0
    for (ax, ay), (bx, by) in zip(polygon, polygon[1:] + polygon[:1]):
        side = (bx - ax) * (y - ay) - (by - ay) * (x - ax)
        if side == 0 and between(x, ax, bx) and between(y, ay, by):
            return "boundary"
        if ay <= y < by and side > 0:
            winding += 1
        elif by <= y < ay and side < 0:
            winding -= 1
    return "outside" if winding == 0 else "inside"
