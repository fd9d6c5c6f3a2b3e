import json


def hidden(project, model, faults):
    project.add(model="from hypothesis import strategies as st\n" + model, faults=faults)
    project.run("mine-fixtures")
    return [row["args"] for row in json.loads(project.read("mechanisms/fee/fixtures.json"))["hidden"]]


def test_a_list_that_must_stay_in_order_grows_and_arguments_meet(project):
    model = """
visit = st.tuples(st.integers(0, 30), st.integers(0, 9)).map(list)
visits = st.lists(visit, max_size=4, unique_by=lambda each: each[0]).map(lambda rows: sorted(rows, reverse=True)[::-1])
inputs = st.tuples(visits, visits)
def valid(*days):
    return all(len(day) <= 60 and all(a[0] < b[0] for a, b in zip(day, day[1:])) for day in days)
def reference(first, second):
    return sum(length for _, length in first) - len(second)
"""
    found = hidden(project, model, {"slip": (("in first", "in first[1:]"), ("- len", "+ len"))})
    assert max(len(first) for first, _ in found) > 40
    assert any(first == second and len(first) > 1 for first, second in found)


def test_a_century_and_a_computed_zero_are_checked(project):
    model = """
inputs = st.tuples(st.integers(1990, 2030), st.integers(1, 12), st.integers(0, 9999))
def valid(year, month, paid):
    return 1 <= year <= 9999 and 1 <= month <= 12 and 0 <= paid <= 9999
def reference(year, month, paid):
    days = 29 if month == 2 and year % 4 == 0 and (year % 100 != 0 or year % 400 == 0) else 28
    owed = days * 77 - paid
    return owed * 3
"""
    found = hidden(project, model, {"slip": (("* 3", "* 2"), ("* 3", "* 4"))})
    assert any(month == 2 and year % 100 == 0 and year % 400 for year, month, _ in found)
    assert any(paid in (28 * 77, 29 * 77) for *_, paid in found)


def test_a_boundary_is_checked_where_a_number_that_others_cap_is_large(project):
    model = """
inputs = st.tuples(st.integers(0, 20), st.integers(0, 40), st.integers(0, 20), st.integers(1, 4), st.integers(0, 120))
def valid(*numbers):
    return all(0 <= each <= 100_000 for each in numbers) and numbers[3] > 0
def reference(ordered, stock, room, size, years):
    boxes = min(ordered, stock // size, room)
    return boxes + boxes // 5 if years >= 50 else boxes
"""
    found = hidden(project, model, {"slip": (("// 5", "// 4"), ("// 5", "// 6"))})
    assert any(years == 50 and min(ordered, stock // size, room) > 300 for ordered, stock, room, size, years in found)
