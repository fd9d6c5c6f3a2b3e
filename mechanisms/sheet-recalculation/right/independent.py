"""Model-written from the contract alone."""

import re
from collections import deque
from functools import partial
from typing import NamedTuple

LIMIT = 999_999_999
COLUMNS = 26
TOKEN = re.compile(r"\$?[A-Z]\$?\d+|[A-Z]+|\d+|.")
REFERENCE = re.compile(r"(\$?)([A-Z])(\$?)(\d+)")


class Edge(NamedTuple):
    index: int
    fixed: bool

    def moved(self, distance):
        return Edge(self.index + distance, self.fixed)


class Area(NamedTuple):
    """A rectangle of cells. A single reference is an area of one cell."""

    top: Edge
    bottom: Edge
    left: Edge
    right: Edge

    @classmethod
    def between(cls, rows, columns):
        return cls(min(rows), max(rows), min(columns), max(columns))

    def covers(self, cell):
        return self.top.index <= cell[0] <= self.bottom.index and self.left.index <= cell[1] <= self.right.index


def parse_area(text):
    corners = REFERENCE.findall(text)
    rows = [Edge(int(row), bool(fixed)) for _, _, fixed, row in corners]
    columns = [Edge(ord(column) - ord("A"), bool(fixed)) for fixed, column, _, _ in corners]
    return Area.between(rows, columns)


def parse_cell(text):
    area = parse_area(text)
    return area.top.index, area.left.index


def parse_expression(tokens, levels=(("+", "-"), ("*", "/"))):
    """Parse to a constant or a list of an operation and its operands."""
    if not levels:
        return parse_factor(tokens)
    formula = parse_expression(tokens, levels[1:])
    while tokens and tokens[0] in levels[0]:
        formula = [tokens.popleft(), formula, parse_expression(tokens, levels[1:])]
    return formula


def parse_factor(tokens):
    token = tokens.popleft()
    if token.isdigit():
        return int(token)
    if token == "-":
        return ["-", 0, parse_factor(tokens)]
    if token == "(":
        formula = parse_expression(tokens)
        tokens.popleft()
        return formula
    if token in ("SUM", "COUNT"):
        return [token, parse_area("".join(tokens.popleft() for _ in "(a:b)"))]
    if token in ("IF", "IFERROR"):
        formula = [token]
        while tokens.popleft() != ")":
            formula.append(parse_expression(tokens))
        return formula
    return ["reference", parse_area(token)]


def areas_in(formula):
    if isinstance(formula, Area):
        yield formula
    elif isinstance(formula, list):
        for operand in formula[1:]:
            yield from areas_in(operand)


def rewrite(formula, change):
    """Apply change to every area; it returns None for an area that is lost."""
    if not isinstance(formula, list):
        return formula
    operation, *operands = formula
    if isinstance(operands[0], Area):
        area = change(operands[0])
        return [operation, area] if area else "#REF"
    return [operation, *(rewrite(operand, change) for operand in operands)]


def after_copy(down, across, area):
    rows = [edge if edge.fixed else edge.moved(down) for edge in (area.top, area.bottom)]
    columns = [edge if edge.fixed else edge.moved(across) for edge in (area.left, area.right)]
    moved = Area.between(rows, columns)
    return moved if moved.top.index >= 1 and moved.left.index >= 0 and moved.right.index < COLUMNS else None


def after_insert(row, area):
    top, bottom = (edge.moved(1) if edge.index >= row else edge for edge in (area.top, area.bottom))
    return area._replace(top=top, bottom=bottom)


def after_delete(row, area):
    top = area.top.moved(-1) if area.top.index > row else area.top
    bottom = area.bottom.moved(-1) if area.bottom.index >= row else area.bottom
    return area._replace(top=top, bottom=bottom) if top.index <= bottom.index else None


def is_error(value):
    return isinstance(value, str)


def calculate(operation, operands):
    for operand in operands:
        if is_error(operand):
            return operand
    if operation in ("SUM", "+"):
        result = sum(operands)
    else:
        left, right = operands
        if operation == "-":
            result = left - right
        elif operation == "*":
            result = left * right
        elif right == 0:
            return "#DIV"
        else:
            result = abs(left) // abs(right) * (-1 if left * right < 0 else 1)
    return "#NUM" if abs(result) > LIMIT else result


def evaluate(formula, values):
    if not isinstance(formula, list):
        return formula
    operation, *arguments = formula
    if isinstance(arguments[0], Area):
        covered = [values[cell] for cell in sorted(filter(arguments[0].covers, values))]
        if operation == "COUNT":
            return sum(not is_error(value) for value in covered)
        return calculate("SUM", covered)
    operands = [evaluate(argument, values) for argument in arguments]
    if operation == "IF":
        return operands[0] if is_error(operands[0]) else operands[1 if operands[0] else 2]
    if operation == "IFERROR":
        return operands[1 if is_error(operands[0]) else 0]
    return calculate(operation, operands)


def recalculate(sheet):
    reach = {
        cell: {other for area in areas_in(formula) for other in sheet if area.covers(other)}
        for cell, formula in sheet.items()
    }
    for middle, onward in reach.items():
        for reached in reach.values():
            if middle in reached:
                reached.update(onward)
    values = {cell: "#CYCLE" for cell in sheet if cell in reach[cell]}
    # Outside cycles, a cell reaches strictly more cells than any that it mentions.
    for cell in sorted(sheet.keys() - values.keys(), key=lambda cell: len(reach[cell])):
        values[cell] = evaluate(sheet[cell], values)
    return values


def copy_block(sheet, source, corner):
    down, across = corner[0] - source.top.index, corner[1] - source.left.index
    result = {
        (row, column): formula
        for (row, column), formula in sheet.items()
        if not source.covers((row - down, column - across))
    }
    for row, column in filter(source.covers, sheet):
        result[row + down, column + across] = rewrite(sheet[row, column], partial(after_copy, down, across))
    return result


def shift_rows(sheet, first_row, distance, change):
    return {
        (row + distance if row >= first_row else row, column): rewrite(formula, partial(change, first_row))
        for (row, column), formula in sheet.items()
    }


def solve(operations):
    sheet, reads = {}, []
    for operation in operations:
        match operation:
            case ["set", name, ""]:
                sheet.pop(parse_cell(name), None)
            case ["set", name, text]:
                sheet[parse_cell(name)] = parse_expression(deque(TOKEN.findall(text)))
            case ["get", name]:
                reads.append(recalculate(sheet).get(parse_cell(name)))
            case ["copy", source, name]:
                sheet = copy_block(sheet, parse_area(source), parse_cell(name))
            case ["insert", row]:
                sheet = shift_rows(sheet, row, 1, after_insert)
            case ["delete", row]:
                kept = {cell: formula for cell, formula in sheet.items() if cell[0] != row}
                sheet = shift_rows(kept, row, -1, after_delete)
    cells = {f"{chr(ord('A') + column)}{row}": value for (row, column), value in sorted(recalculate(sheet).items())}
    return {"reads": reads, "cells": cells}
