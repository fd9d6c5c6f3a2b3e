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
  unevaluated-link:
    title: A value outlives an edit further up its chain
    abstract: A cell that has been read can keep its value when an edit elsewhere closes or opens a cycle through it.
    root_cause: >
      Invalidation stops at cells without a cached value, but a cached cell can mention one that was never evaluated.
    failed_approach: Looking one cell further finds the short chains and misses the longer ones.
    repair: Walk all transitive readers with a visited set, whether or not they hold a value.
    broken:
      replace: &walk |
        pending, stale = list(cells), set()
        while pending:
            cell = pending.pop()
            if cell not in stale:
                stale.add(cell)
                self.values.pop(cell, None)
                pending.extend(self.readers_of(cell))
      with: |
        pending = list(cells)
        while pending:
            cell = pending.pop()
            self.values.pop(cell, None)
            pending.extend(reader for reader in self.readers_of(cell) if reader in self.values)
    attempt:
      replace: *walk
      with: |
        pending = list(cells)
        pending += [reader for cell in pending for reader in self.readers_of(cell)]
        while pending:
            cell = pending.pop()
            self.values.pop(cell, None)
            pending.extend(reader for reader in self.readers_of(cell) if reader in self.values)
    examples:
      - label: a cycle closes through a branch that is not taken
        args: [[[set, A1, 'IF(0,A2,7)'], [set, A2, A3], [set, A3, B1], [get, A1], [set, B1, A1]]]
  settled-cells:
    title: Part of a cycle gets an ordinary value
    abstract: A cell on a cycle can show a number, depending on which cell was read first.
    root_cause: The search for a cycle skips cells with a cached value, which may be members of the same cycle.
    failed_approach: Treating any cell that leads to a known cycle as circular also condemns those that only read it.
    repair: Follow mentions through every cell, cached or not.
    broken:
      replace: 'if cell not in seen:'
      with: 'if cell not in seen and cell not in self.values:'
    attempt:
      - replace: 'if cell not in seen:'
        with: 'if cell not in seen and cell not in self.values:'
      - replace: 'if cell == start:'
        with: 'if cell == start or self.values.get(cell) == "#CYCLE":'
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
  crossed-corners:
    title: A pasted range covers nothing
    abstract: Some ranges with one fixed corner give wrong totals once they are copied.
    root_cause: A moving edge can pass a fixed one, and the edges are put in order only when a formula is parsed.
    failed_approach: The coordinates are put back in order without their marks, so a second copy moves the wrong edge.
    repair: Sort each pair of edges, with their marks, after moving them.
    broken:
      - &rows
        replace: sorted(edge if edge.fixed else moved(edge, down) for edge in area[:2])
        with: (edge if edge.fixed else moved(edge, down) for edge in area[:2])
      - &columns
        replace: sorted(edge if edge.fixed else moved(edge, across) for edge in area[2:])
        with: (edge if edge.fixed else moved(edge, across) for edge in area[2:])
    attempt:
      - *rows
      - *columns
      - replace: 'if top.at < 1 or'
        with: |-
          if top.at > bottom.at:
                  top, bottom = top._replace(at=bottom.at), bottom._replace(at=top.at)
              if left.at > right.at:
                  left, right = left._replace(at=right.at), right._replace(at=left.at)
              if top.at < 1 or
    examples:
      - label: a running total is copied twice
        args: [[[set, A2, '1'], [set, A3, '7'], [set, B1, 'SUM(A1:A$2)'], [copy, 'B1:B1', B3], [copy, 'B3:B3', B2]]]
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
  relinked-reader:
    title: An edited formula stops following its inputs
    abstract: After a formula is replaced by a similar one, later edits can fail to reach it.
    root_cause: The old formula's links are removed after the new ones are made, which removes those that they share.
    failed_approach: Keeping the links of a formula that is entered again unchanged does nothing for one that is altered.
    repair: Remove the old links before making the new ones.
    broken:
      replace: &relink |
        if previous is not None:
            for area in areas_in(previous):
                self.readers[area].discard(cell)
        if tree is not None:
            self.formulas[cell] = tree
            self.link(cell, tree)
      with: |
        if tree is not None:
            self.formulas[cell] = tree
            self.link(cell, tree)
        if previous is not None:
            for area in areas_in(previous):
                self.readers[area].discard(cell)
    attempt:
      replace: *relink
      with: |
        if tree is not None:
            self.formulas[cell] = tree
            self.link(cell, tree)
        if previous not in (None, tree):
            for area in areas_in(previous):
                self.readers[area].discard(cell)
    examples:
      - label: a formula is altered and its input changes
        args: [[[set, B1, A1], [set, B1, A1+1], [get, B1], [set, A1, '7']]]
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
  stale-after-edits:
    combine: [overlapping-paste, unevaluated-link, deleted-blank, merged-ranges]
  cycles-and-errors:
    combine: [settled-cells, unevaluated-link, error-order, merged-ranges]
  copied-totals:
    combine: [relinked-reader, crossed-corners, deleted-blank, merged-ranges]
