# yaml-language-server: $schema=../mechanism.schema.json
title: Autotile mask for walls
category: Procedural level generation constraints
contract: >
  grid is a list of one or more equally long, non-empty strings of the four characters below, with row 0 at the north
  edge. A '#' is a wall; '.', 'D' and '~' are not. A wall's mask adds 1 for a wall to its north, 2 for one to its east,
  4 for south and 8 for west. A position beyond the edge is a wall exactly when same_oob is true. Return one list of
  integers for each row, with the mask for a wall and -1 for any other cell.
relevance: A renderer picks each wall's sprite by this mask, so one wrong bit leaves seams all over a level.
scope: A stipulated four-neighbour rule, not that of any engine.
source: Model-written from the contract of Failure Map case FA-86661.
examples:
  - label: two walls, one above the other
    args: [['#', '#'], false]
    expected: [[4], [1]]
  - label: a door is not a wall
    args: [['#D'], false]
    expected: [[0, -1]]
  - label: a single wall inside a solid border
    args: [['#'], true]
    expected: [[15]]
faults:
  north-offset:
    title: The north bit looks south
    abstract: The top of a wall is drawn as though more wall stood above it, and its foot as though none did.
    root_cause: The north side steps one row down, as it would if rows were numbered from the south.
    failed_approach: Reversing the south side as well separates the two bits but turns every column upside down.
    repair: Step to the previous row for north, and leave south as it is.
    broken:
      replace: (1, -1, 0)
      with: (1, 1, 0)
    attempt:
      - replace: (1, -1, 0)
        with: (1, 1, 0)
      - replace: (4, 1, 0)
        with: (4, -1, 0)
  edge-wrap:
    title: The north and west edges wrap around
    abstract: Walls on the top row and in the left column join up with the far side of the map.
    root_cause: The bounds test has no lower limit, so an index of -1 reads the last row or column.
    failed_approach: Rejecting negative rows mends the north edge, while the west edge still wraps.
    repair: Treat a negative row and a negative column alike as beyond the edge.
    broken:
      replace: 0 <= y < len(grid) and 0 <= x <
      with: y < len(grid) and x <
    attempt:
      replace: 0 <= x <
      with: x <
