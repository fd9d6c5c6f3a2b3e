def solve(grid: list[str], same_oob: bool) -> list[list[int]]:
    edge = "#" if same_oob else "."
    border = edge * (len(grid[0]) + 2)
    padded = [border, *(edge + row + edge for row in grid), border]
    masks = []
    for above, row, below in zip(padded, padded[1:], padded[2:]):
        masks.append([])
        for north, west, tile, east, south in zip(above[1:], row, row[1:], row[2:], below[1:]):
            bits = "".join("1" if side == "#" else "0" for side in (west, south, east, north))
            masks[-1].append(int(bits, 2) if tile == "#" else -1)
    return masks
