from hypothesis import strategies as st

TILES = "#.D~"
SIDES = ((1, -1, 0), (2, 0, 1), (4, 1, 0), (8, 0, -1))


def grids(width):
    return st.lists(st.text(TILES, min_size=width, max_size=width), min_size=1, max_size=5)


inputs = st.tuples(st.integers(1, 5).flatmap(grids), st.booleans())


def valid(grid, same_oob):
    width = len(grid[0])
    return width >= 1 and all(len(line) == width and set(line) <= set(TILES) for line in grid)


def is_wall(grid, y, x, outside):
    if 0 <= y < len(grid) and 0 <= x < len(grid[0]):
        return grid[y][x] == "#"
    return outside


def reference(grid, same_oob):
    masks = [[-1] * len(line) for line in grid]
    for y, line in enumerate(grid):
        for x, tile in enumerate(line):
            if tile == "#":
                masks[y][x] = sum(bit for bit, dy, dx in SIDES if is_wall(grid, y + dy, x + dx, same_oob))
    return masks
