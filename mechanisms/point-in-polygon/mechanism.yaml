# yaml-language-server: $schema=../mechanism.schema.json
title: A point against a polygon, by winding number
category: Geometry
contract: >
  polygon is a list of three or more distinct [x, y] vertices in integers of any size, each joined to the next and the
  last to the first. It may run either way round, cross or overlap itself, or have no area. point is [x, y], in
  integers too. Return "boundary" if the point lies on any edge, ends included. Otherwise return "inside" if the
  outline's winding number around the point is not zero, and "outside" if it is zero.
relevance: Hit tests and geofences fail on the points that line up with a vertex or an edge, which are common on a grid.
scope: Exact integer geometry in the plane, with one outline and no tolerance.
source: Model-written.
repair_access: open
checks: 12
examples:
  - label: level with two corners of a diamond
    args: [[[2, 0], [4, 2], [2, 4], [0, 2]], [1, 2]]
    expected: inside
  - label: on the closing edge
    args: [[[0, 0], [4, 0], [4, 4]], [2, 2]]
    expected: boundary
  - label: the centre of a five-pointed star
    args: [[[3, 6], [5, 0], [0, 4], [6, 4], [1, 0]], [3, 3]]
    expected: inside
faults:
  open-outline:
    title: The closing edge is missing
    abstract: Points on the edge from the last vertex to the first, or to the left of it, can be misjudged.
    root_cause: Vertices are paired only with their successors in the list.
    failed_approach: >
      The added edge runs from the first vertex to the last. Points on it are found, but it winds the opposite way
      from the outline.
    repair: Pair the last vertex with the first, in that direction.
    broken:
      replace: polygon[1:] + polygon[:1]
      with: polygon[1:]
    attempt:
      replace: zip(polygon, polygon[1:] + polygon[:1])
      with: '[*zip(polygon, polygon[1:]), (polygon[0], polygon[-1])]'
  level-vertex:
    title: A vertex level with the point is counted twice
    abstract: Some points that are outside, at the height of a vertex, are reported as inside.
    root_cause: >
      An edge counts at both of its ends, so the two edges that meet at a vertex both register the same crossing.
    failed_approach: >
      Leaving out both ends counts that crossing not at all, so points level with a vertex are still misjudged.
    repair: Count each edge at its lower end and not at its upper end.
    broken:
      - replace: ay <= y < by
        with: ay <= y <= by
      - replace: by <= y < ay
        with: by <= y <= ay
    attempt:
      - replace: ay <= y < by
        with: ay < y < by
      - replace: by <= y < ay
        with: by < y < ay
  endless-edge:
    title: Edges extend beyond their ends
    abstract: A point in line with an edge is reported as on the boundary, however far away it is.
    root_cause: The boundary test asks only whether the point is collinear with the edge.
    failed_approach: Checking the range of x bounds sloping and level edges, but a vertical edge still has no ends.
    repair: Require the point to lie within the edge's range in both coordinates.
    broken:
      replace: side == 0 and between(x, ax, bx) and between(y, ay, by)
      with: side == 0
    attempt:
      replace: between(x, ax, bx) and between(y, ay, by)
      with: between(x, ax, bx)
  clockwise:
    title: Clockwise polygons have no inside
    abstract: Listing a polygon's vertices the other way round turns its inner points into outer ones.
    root_cause: Only a positive winding number is taken as inside.
    failed_approach: >
      Testing for an odd number works in both directions, but leaves a hole where the outline goes round twice.
    repair: Treat every winding number other than zero as inside.
    broken:
      replace: winding == 0
      with: winding <= 0
    attempt:
      replace: winding == 0
      with: winding % 2 == 0
