"""Model-written from the prompt of HumanEval/129 alone."""


def solve(grid, k):
    cells = {(row, column): value for row, line in enumerate(grid) for column, value in enumerate(line)}
    start_row, start_column = min(cells, key=cells.get)
    neighbour = min(
        value for (row, column), value in cells.items() if abs(row - start_row) + abs(column - start_column) == 1
    )
    return [neighbour if step % 2 else 1 for step in range(k)]


def precondition(grid, k):
    return (
        type(k) is int
        and k > 0
        and isinstance(grid, list)
        and len(grid) >= 2
        and all(isinstance(row, list) and len(row) == len(grid) for row in grid)
        and all(type(value) is int for row in grid for value in row)
        and sorted(value for row in grid for value in row) == list(range(1, len(grid) ** 2 + 1))
    )
