import re
from collections import namedtuple

from hypothesis import strategies as st

names = st.sampled_from(["A1", "A2", "A3", "B1", "B2"])
corners = names | st.sampled_from(["A$2", "$A1", "B$3", "$B$1", "A4"])
ranges = st.builds("{}:{}".format, corners, corners)
numbers = st.sampled_from(["0", "1", "2", "7", "-3", "99999"])
terms = corners | numbers | st.builds("{}({})".format, st.sampled_from(["SUM", "COUNT"]), ranges)
formulas = st.one_of(
    numbers,
    terms,
    st.builds("{}{}{}".format, terms, st.sampled_from("+-*/"), terms),
    st.builds("({}-{})*{}".format, numbers, corners, numbers),
    st.builds("IF({},{},{})".format, numbers | corners, corners, terms),
    st.builds("IFERROR({},{})".format, terms, numbers),
)
edits = st.tuples(st.just("set"), names, formulas)
reads = st.tuples(st.just("get"), names)
changes = st.one_of(
    st.tuples(st.just("set"), names, formulas | st.just("")),
    st.tuples(st.just("copy"), st.builds("{}:{}".format, names, names), names),
    st.tuples(st.sampled_from(["insert", "delete"]), st.integers(1, 4)),
)
sessions = st.builds(
    lambda first, then, last: first + then + last,
    st.lists(edits, min_size=2, max_size=4),
    st.lists(reads, min_size=1, max_size=2),
    st.lists(changes | reads, min_size=1, max_size=4),
)


def typed(**cells):
    return [("set", name, text) for name, text in cells.items()]


# Corners of the contract that random draws seldom reach.
CORNERS = [
    typed(X1="Y2", Y1="Z2") + [("copy", "X1:Y1", "Y3")],
    typed(A1="7-2-1", A2="-99999*99999", A3="1/-1", B1="-1/1", B2="2+3*4-8/2/2"),
    typed(A1="999999999", A2="1", B1="SUM(A1:A2)", B2="-A1-A2", B3="SUM(A1:A1)"),
    typed(A2="1/0", B1="B1", A3="SUM(A1:B2)", B3="A2+B1"),
    typed(A2="1", B2="7", A1="SUM(A2:$A2)") + [("copy", "A1:A1", "C1"), ("copy", "C1:C1", "B1")],
    typed(A1="A2+B1", A2="A1", B1="IFERROR(A2,7)"),
    typed(A1="1/0+B1", A2="99999*99999*B1", B1="B1"),
    typed(A1="7", B3="SUM(A$1:A2)") + [("copy", "B3:B3", "B1")],
    typed(B1="SUM(A1:A2)") + [("get", "B1")] + typed(B1="0", A1="7", B2="SUM(A1:A2)"),
    typed(A1="IF(0,A2,7)", A2="A3", A3="B1") + [("get", "A1")] + typed(B1="A1"),
]
inputs = st.tuples(st.sampled_from(CORNERS) | sessions)

NAME = "[A-Z][1-9][0-9]?"
CORNER = r"\$?[A-Z]\$?[1-9][0-9]?"


def is_formula(text):
    if "x" in text or len(text) > 80:
        return False
    text = re.sub(rf"(SUM|COUNT)\({CORNER}:{CORNER}\)|{CORNER}|0|[1-9][0-9]{{0,8}}", "x", text)
    count = 1
    while count:
        text, count = re.subn(r"x[-+*/]x|(?<![x)])-x|IF\(x,x,x\)|IFERROR\(x,x\)|\(x\)", "x", text)
    return text == "x"


def is_operation(kind, *rest):
    if kind == "set":
        name, text = rest
        return re.fullmatch(NAME, name) and (text == "" or is_formula(text))
    if kind == "copy":
        source, target = rest
        if not (re.fullmatch(f"{NAME}:{NAME}", source) and re.fullmatch(NAME, target)):
            return False
        area = area_between(*source.split(":"))
        width, height = area.right.at - area.left.at + 1, area.bottom.at - area.top.at + 1
        return width * height <= 12 and position(target)[1] + width - 1 <= LAST_COLUMN
    (operand,) = rest
    if kind == "get":
        return re.fullmatch(NAME, operand)
    return kind in ("insert", "delete") and type(operand) is int and 1 <= operand <= 99


def valid(operations):
    return len(operations) <= 30 and all(is_operation(*operation) for operation in operations)


LAST_COLUMN = 26
LARGEST = 999_999_999
TOKEN = re.compile(r"\$?[A-Z]\$?[0-9]+|[A-Z]+|[0-9]+|.")
Edge = namedtuple("Edge", "at fixed")
Area = namedtuple("Area", "top bottom left right")


def edges(name):
    column_mark, letter, row_mark, digits = re.fullmatch(r"(\$?)([A-Z])(\$?)([0-9]+)", name).groups()
    return Edge(int(digits), bool(row_mark)), Edge(ord(letter) - 64, bool(column_mark))


def position(name):
    row, column = edges(name)
    return row.at, column.at


def area_between(first, second):
    rows, columns = zip(edges(first), edges(second))
    return Area(*sorted(rows), *sorted(columns))


def covers(area, cell):
    return area.top.at <= cell[0] <= area.bottom.at and area.left.at <= cell[1] <= area.right.at


class Parser:
    def __init__(self, text):
        self.tokens = [""] + TOKEN.findall(text)[::-1]

    def chain(self, operators, operand):
        signs, operands = "", [operand()]
        while self.tokens[-1] in operators:
            signs += self.tokens.pop()
            operands.append(operand())
        return (signs, *operands) if signs else operands[0]

    def expression(self):
        return self.chain(("+", "-"), self.product)

    def product(self):
        return self.chain(("*", "/"), self.factor)

    def factor(self):
        token = self.tokens.pop()
        if token == "-":
            return ("-", ("constant", 0), self.factor())
        if token == "(":
            tree = self.expression()
            self.tokens.pop()
            return tree
        if token in ("SUM", "COUNT"):
            _, first, _, second, _ = [self.tokens.pop() for _ in range(5)]
            return (token, area_between(first, second))
        if token in ("IF", "IFERROR"):
            arguments = []
            while self.tokens.pop() != ")":
                arguments.append(self.expression())
            return (token, *arguments)
        if token.isdigit():
            return ("constant", int(token))
        return ("cell", area_between(token, token))


def areas_in(tree):
    if tree[0] == "constant":
        return []
    if isinstance(tree[1], Area):
        return [tree[1]]
    return [area for branch in tree[1:] for area in areas_in(branch)]


def rewritten(tree, change):
    if tree[0] == "constant":
        return tree
    if isinstance(tree[1], Area):
        area = change(tree[1])
        return ("constant", "#REF") if area is None else (tree[0], area)
    return (tree[0], *[rewritten(branch, change) for branch in tree[1:]])


def moved(edge, distance):
    return edge._replace(at=edge.at + distance)


def translated(area, down, across):
    top, bottom = sorted(edge if edge.fixed else moved(edge, down) for edge in area[:2])
    left, right = sorted(edge if edge.fixed else moved(edge, across) for edge in area[2:])
    if top.at < 1 or left.at < 1 or right.at > LAST_COLUMN:
        return None
    return Area(top, bottom, left, right)


def bounded(number):
    return number if abs(number) <= LARGEST else "#NUM"


def arithmetic(operator, left, right):
    if operator == "/":
        if right == 0:
            return "#DIV"
        quotient = abs(left) // abs(right)
        return quotient if (left < 0) == (right < 0) else -quotient
    return bounded({"+": left + right, "-": left - right, "*": left * right}[operator])


def first_error(values):
    return next((value for value in values if isinstance(value, str)), None)


def folded(signs, operands):
    result = operands[0]
    for sign, operand in zip(signs, operands[1:]):
        result = first_error([result, operand]) or arithmetic(sign, result, operand)
    return result


class Sheet:
    def __init__(self):
        self.formulas, self.values, self.readers = {}, {}, {}
        self.circular, self.summaries = {}, {}

    def link(self, cell, tree):
        for area in areas_in(tree):
            self.readers.setdefault(area, set()).add(cell)

    def unlink(self, cell, tree):
        for area in set(areas_in(tree)):
            self.readers[area].discard(cell)
            if not self.readers[area]:
                del self.readers[area]
                self.summaries.pop(area, None)

    def store(self, cell, tree):
        previous = self.formulas.pop(cell, None)
        if previous is not None:
            self.unlink(cell, previous)
        if tree is not None:
            self.formulas[cell] = tree
            self.link(cell, tree)
        if tree != previous:
            self.invalidate([cell])

    def invalidate(self, cells):
        pending = list(cells)
        while pending:
            cell = pending.pop()
            self.values.pop(cell, None)
            self.circular.pop(cell, None)
            for area, readers in self.readers.items():
                if covers(area, cell):
                    self.summaries.pop(area, None)
                    pending.extend(reader for reader in readers if reader in self.circular)

    def filled(self, area):
        return sorted(cell for cell in self.formulas if covers(area, cell))

    def classify(self, cell, stack, ranks):
        lowest = ranks[cell] = len(ranks)
        height = len(stack)
        stack.append(cell)
        mentioned = [other for area in areas_in(self.formulas[cell]) for other in self.filled(area)]
        for other in mentioned:
            if other not in self.circular:
                reached = ranks[other] if other in ranks else self.classify(other, stack, ranks)
                lowest = min(lowest, reached)
        if lowest == ranks[cell]:
            component = stack[height:]
            del stack[height:]
            self.circular.update(dict.fromkeys(component, len(component) > 1 or cell in mentioned))
        return lowest

    def is_circular(self, cell):
        if cell not in self.circular:
            self.classify(cell, [], {})
        return self.circular[cell]

    def summary(self, area):
        if area not in self.summaries:
            values = [self.value(cell) for cell in self.filled(area)]
            count = sum(isinstance(value, int) for value in values)
            self.summaries[area] = {"SUM": first_error(values) or bounded(sum(values)), "COUNT": count}
        return self.summaries[area]

    def value(self, cell):
        if cell not in self.formulas:
            return None
        if cell not in self.values:
            self.values[cell] = "#CYCLE" if self.is_circular(cell) else self.evaluate(self.formulas[cell])
        return self.values[cell]

    def evaluate(self, tree):
        kind, first, *rest = tree
        if kind == "constant":
            return first
        if kind == "cell":
            return self.value((first.top.at, first.left.at)) or 0
        if kind in ("SUM", "COUNT"):
            return self.summary(first)[kind]
        left = self.evaluate(first)
        if kind == "IFERROR":
            return self.evaluate(rest[0]) if isinstance(left, str) else left
        if kind == "IF":
            return left if isinstance(left, str) else self.evaluate(rest[0] if left else rest[1])
        return folded(kind, [left, *map(self.evaluate, rest)])

    def copy(self, source, target):
        down, across = target[0] - source.top.at, target[1] - source.left.at
        rows = range(source.top.at, source.bottom.at + 1)
        columns = range(source.left.at, source.right.at + 1)
        block = [(row, column, self.formulas.get((row, column))) for row in rows for column in columns]
        for row, column, tree in block:
            pasted = tree and rewritten(tree, lambda area: translated(area, down, across))
            self.store((row + down, column + across), pasted)

    def shift_rows(self, start, distance, change):
        def place(cell):
            return (cell[0] + distance, cell[1]) if cell[0] >= start else cell

        self.formulas = {place(cell): rewritten(tree, change) for cell, tree in self.formulas.items()}
        self.values = {place(cell): value for cell, value in self.values.items()}
        self.circular = {place(cell): verdict for cell, verdict in self.circular.items()}
        self.summaries = {change(area): summary for area, summary in self.summaries.items() if change(area)}
        self.readers = {}
        for cell, tree in self.formulas.items():
            self.link(cell, tree)

    def insert_row(self, row):
        def widened(area):
            top, bottom = (moved(edge, 1) if edge.at >= row else edge for edge in area[:2])
            return area._replace(top=top, bottom=bottom)

        self.shift_rows(row, 1, widened)

    def delete_row(self, row):
        def narrowed(area):
            top = moved(area.top, -1) if area.top.at > row else area.top
            bottom = moved(area.bottom, -1) if area.bottom.at >= row else area.bottom
            return area._replace(top=top, bottom=bottom) if top.at <= bottom.at else None

        for cell in [cell for cell in self.formulas if cell[0] == row]:
            self.store(cell, None)
        self.invalidate(cell for area, cells in self.readers.items() if not narrowed(area) for cell in cells)
        self.shift_rows(row, -1, narrowed)


def reference(operations):
    sheet, results = Sheet(), []
    for kind, *operands in operations:
        if kind == "set":
            name, text = operands
            sheet.store(position(name), Parser(text).expression() if text else None)
        elif kind == "get":
            results.append(sheet.value(position(operands[0])))
        elif kind == "copy":
            sheet.copy(area_between(*operands[0].split(":")), position(operands[1]))
        elif kind == "insert":
            sheet.insert_row(operands[0])
        else:
            sheet.delete_row(operands[0])
    final = {f"{chr(64 + column)}{row}": sheet.value((row, column)) for row, column in sorted(sheet.formulas)}
    return {"reads": results, "cells": final}
