# yaml-language-server: $schema=../mechanism.schema.json
title: Recalculating a spreadsheet
category: Spreadsheets
contract: |
  A sheet has columns A to Z and rows from 1 without end. It starts empty and runs up to 30 well-formed operations in
  order. Row numbers in them are 1 to 99. Return {"reads": the result of each get, "cells": an object from the name of
  each cell that is not empty at the end, such as "B2", to its value}.

  Formulas have up to 80 characters, with no spaces and no leading "=". They are made of integers from 0 to 999999999,
  references such as B2, parentheses, unary minus (which binds tightest), * and /, then + and - (all left-associative),
  SUM(range), COUNT(range), IF(a,b,c) and IFERROR(a,b). A range is two references joined by ":". They are opposite
  corners, in any order, and it covers the rectangle between them. A "$" before a reference's column or row fixes that
  coordinate.

  A value is an integer or one of the errors "#DIV", "#NUM", "#REF" and "#CYCLE", and follows from the sheet's present
  formulas alone. A cell mentions every cell that a reference or range anywhere in its formula covers, evaluated or
  not. A cell from which one or more mentions lead back to itself has the value "#CYCLE". Any other cell has the value
  of its formula:
  - A reference gives the cell's value, or 0 if it is empty.
  - An operator gives its leftmost operand that is an error, if any. Division rounds towards zero, and by zero is "#DIV".
  - SUM gives the first error in its range, going row by row from the top and left to right, or else the total.
  - The result of an operator, or a SUM's total, is "#NUM" if its magnitude exceeds 999999999.
  - COUNT gives the number of cells in its range whose value is an integer.
  - IF gives a if that is an error, b if a is not 0, and otherwise c. IFERROR gives b if a is any error, and otherwise a.

  Operations, whose own cell names have no "$":
  - ["set", cell, text] stores a formula, or empties the cell if text is "".
  - ["get", cell] reads the cell's value, or null if it is empty.
  - ["copy", range, cell] gives the block of the same shape whose top left is cell the contents that the range had,
    empty cells included. The range has at most 12 cells, and the block fits on the sheet. In each pasted formula, every
    coordinate that is not fixed moves as far as the formula did. A reference or range with a coordinate off the sheet
    is lost.
  - ["insert", row] moves that row and those below it down by one. In all formulas, row coordinates from row on, fixed
    or not, grow by one.
  - ["delete", row] removes that row and moves those below it up by one. Every reference and range, fixed or not, then
    covers what is left of the cells that it covered, and is lost if nothing is. Each edge stays fixed or not, as it was.

  A lost reference, or the whole SUM or COUNT of a lost range, becomes the constant "#REF" for good, and mentions nothing.
relevance: A spreadsheet that recalculates only what it thinks has changed shows stale numbers that look like any others.
scope: A stipulated integer spreadsheet with one sheet, four functions and no text cells.
source: Model-written.
checks: 10
examples:
  - label: an edit reaches a total
    args: [[[set, A1, '2'], [set, A2, 'A1*3'], [set, B1, 'SUM(A1:A2)'], [get, B1], [set, A1, '-7/2']]]
    expected: {reads: [8], cells: {A1: -3, B1: -12, A2: -9}}
faults:
  deleted-blank:
    title: Deleting a row leaves old values behind
    abstract: A formula that has been read can miss the loss of one of its references.
    root_cause: Only readers of the row's filled cells are invalidated, but a reference to an empty cell is lost too.
    failed_approach: The formulas that lose a reference are recalculated, but those that read them are not.
    repair: Invalidate, transitively, every reader of an area that the deletion removes.
    broken:
      replace: &lost self.invalidate(cell for area, cells in self.readers.items() if not narrowed(area) for cell in cells)
      with: ''
    attempt:
      replace: *lost
      with: |
        for cell, tree in self.formulas.items():
            if not all(map(narrowed, areas_in(tree))):
                self.values.pop(cell, None)
    examples:
      - label: an empty row goes
        args: [[[set, A1, A3], [set, B1, A1+1], [get, B1], [delete, 3]]]
  error-order:
    title: A total reports the wrong error
    abstract: With two different errors in its range, a SUM can give either.
    root_cause: A range's cells are visited in the order in which they were stored.
    failed_approach: The cells are now ordered, but column by column.
    repair: Sort a range's filled cells by row and then column.
    broken:
      replace: &filled sorted(cell for cell in self.formulas if covers(area, cell))
      with: '[cell for cell in self.formulas if covers(area, cell)]'
    attempt:
      replace: *filled
      with: 'sorted((cell for cell in self.formulas if covers(area, cell)), key=lambda cell: cell[::-1])'
    examples:
      - label: two errors in one range
        args: [[[set, A2, 1/0], [set, B1, B1], [set, A3, 'SUM(A1:B2)']]]
  overlapping-paste:
    title: A paste repeats its first cells
    abstract: Copying a block a short way can fill the target with the wrong formulas.
    root_cause: The source is read lazily, so cells that the paste has already overwritten are copied again.
    failed_approach: Pasting from the bottom up when moving down leaves a move along a row as it was.
    repair: Read the whole source block before storing anything.
    broken: &lazy
      replace: '[(row, column, self.formulas.get((row, column))) for row in rows for column in columns]'
      with: ((row, column, self.formulas.get((row, column))) for row in rows for column in columns)
    attempt:
      - *lazy
      - replace: range(source.top.at, source.bottom.at + 1)
        with: range(source.top.at, source.bottom.at + 1)[::-1 if down > 0 else 1]
  merged-ranges:
    title: A total stops following its range after a deletion
    abstract: Once a row has been deleted, one of two formulas over similar ranges can miss later edits.
    root_cause: The index of readers is rekeyed in one go, so two ranges that shrink to the same one overwrite each other.
    failed_approach: Letting the first of the two keep the entry only changes which formula is forgotten.
    repair: Join the readers of ranges that become equal, or build the index again from the formulas.
    broken:
      replace: &reindex |
        self.readers = {}
        for cell, tree in self.formulas.items():
            self.link(cell, tree)
      with: |
        self.readers = {change(area): set(map(place, cells)) for area, cells in self.readers.items() if change(area)}
    attempt:
      replace: *reindex
      with: |
        earlier, self.readers = self.readers, {}
        for area in filter(change, earlier):
            self.readers.setdefault(change(area), set(map(place, earlier[area])))
    examples:
      - label: two ranges shrink to the same one
        args: [[[set, B1, 'SUM(A1:A2)'], [set, B2, 'SUM(A1:A3)'], [get, B1], [get, B2], [delete, 3], [set, A1, '7']]]
  unevaluated-link:
    title: A value outlives an edit further up its chain
    abstract: A cell that has been read can keep its value when an edit elsewhere closes or opens a cycle through it.
    root_cause: >
      Invalidation stops at cells without a cached value, but a cached cell can mention one that was never evaluated.
    failed_approach: Going on through cells known to be circular opens cycles properly, but misses one that closes.
    repair: Go on through every reader that has been searched for cycles, whether or not it holds a value.
    broken:
      replace: if reader in self.circular)
      with: if reader in self.values)
    attempt:
      replace: if reader in self.circular)
      with: if reader in self.values or self.circular.get(reader))
    examples:
      - label: a cycle opens at a cell that was never read
        args: [[[set, A1, A2], [set, A2, A3], [set, A3, A1], [get, A1], [set, A3, '7']]]
  depth-for-rank:
    title: Part of a cycle gets an ordinary value
    abstract: A cell on a cycle can show a number when its way back leads through a branch that was searched earlier.
    root_cause: >
      The search for components ranks cells by depth, so a cell in an earlier branch need not rank below the one that
      mentions it.
    failed_approach: Marking a cell that mentions one still on the stack misses the cells that lead to it.
    repair: Rank cells in the order in which they are found.
    broken:
      - &signature
        replace: |
          def classify(self, cell, stack, ranks):
              lowest = ranks[cell] = len(ranks)
        with: |
          def classify(self, cell, stack, ranks, rank=0):
              lowest = ranks[cell] = rank
      - &deeper
        replace: self.classify(other, stack, ranks)
        with: self.classify(other, stack, ranks, rank + 1)
    attempt:
      - *signature
      - *deeper
      - replace: len(component) > 1 or cell in mentioned
        with: len(component) > 1 or any(other in stack + [cell] for other in mentioned)
    examples:
      - label: a longer way round joins a cycle's far end
        args: [[[set, A1, A2+B1], [set, A2, A3], [set, A3, A1], [set, B1, 'IFERROR(B2,7)'], [set, B2, A3]]]
  orphaned-summary:
    title: A new total starts from old numbers
    abstract: A SUM or COUNT can miss edits that were made while no formula used its range.
    root_cause: A range's cached totals are invalidated through the index of readers, and outlive its entry there.
    failed_approach: Dropping the totals when a cell is emptied misses a formula that is replaced by another.
    repair: Drop a range's totals with its last reader.
    broken: &keep-summary
      replace: |
        del self.readers[area]
        self.summaries.pop(area, None)
      with: del self.readers[area]
    attempt:
      - *keep-summary
      - replace: self.unlink(cell, previous)
        with: |
          self.unlink(cell, previous)
          if tree is None:
              self.summaries.clear()
    examples:
      - label: a total is removed and entered again
        args: [[[set, B1, 'SUM(A1:A2)'], [get, B1], [set, B1, ''], [set, A1, '7'], [set, B1, 'SUM(A1:A2)']]]
  errors-first:
    title: A chain of operators reports the wrong error
    abstract: A formula that overflows or divides by zero can give the error of a later operand instead.
    root_cause: All of a chain's operands are searched for errors before any of its operators is applied.
    failed_approach: Applying only the first operator beforehand misses an error that arises at the second.
    repair: Apply the operators from the left, treating each result as the next one's left operand.
    broken:
      replace: &fold |
        result = operands[0]
        for sign, operand in zip(signs, operands[1:]):
            result = first_error([result, operand]) or arithmetic(sign, result, operand)
      with: |
        result = first_error(operands) or operands[0]
        for sign, operand in zip(signs, operands[1:]):
            if isinstance(result, str):
                break
            result = arithmetic(sign, result, operand)
    attempt:
      replace: *fold
      with: |
        result = first_error(operands[:2]) or arithmetic(signs[0], *operands[:2])
        for sign, operand in zip(signs[1:], operands[2:]):
            result = first_error([result, *operands]) or arithmetic(sign, result, operand)
    examples:
      - label: a division by zero comes late in a chain
        args: [[[set, B1, B1], [set, A1, 2*3/0*B1]]]
  crossed-off-sheet:
    title: A pasted range hangs over the sheet's edge
    abstract: A range with one fixed corner can survive a copy that takes its other corner off the sheet.
    root_cause: The edges are tested before they are put in order, when the one that left may be the opposite one.
    failed_approach: Testing both rows leaves the same gap for columns.
    repair: Put the moved edges in order, and then test them.
    broken:
      - &rows
        replace: sorted(edge if edge.fixed else moved(edge, down) for edge in area[:2])
        with: (edge if edge.fixed else moved(edge, down) for edge in area[:2])
      - &columns
        replace: sorted(edge if edge.fixed else moved(edge, across) for edge in area[2:])
        with: (edge if edge.fixed else moved(edge, across) for edge in area[2:])
      - &order
        replace: return Area(top, bottom, left, right)
        with: return Area(*sorted([top, bottom]), *sorted([left, right]))
    attempt:
      - *rows
      - *columns
      - *order
      - replace: if top.at < 1 or
        with: if min(top.at, bottom.at) < 1 or
    examples:
      - label: a moving column passes a fixed one and leaves the sheet
        args: [[[set, C3, 'SUM($A1:B1)'], [copy, 'C3:C3', A3]]]
      - label: a moving row passes a fixed one and leaves the sheet
        args: [[[set, B3, 'SUM(A$1:A2)'], [copy, 'B3:B3', B1]]]
  stale-after-edits:
    combine: [unevaluated-link, orphaned-summary, depth-for-rank, crossed-off-sheet]
  cycles-and-errors:
    combine: [unevaluated-link, depth-for-rank, errors-first, orphaned-summary]
  copied-totals:
    combine: [crossed-off-sheet, orphaned-summary, errors-first, depth-for-rank]
