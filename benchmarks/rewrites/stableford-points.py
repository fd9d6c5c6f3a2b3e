def solve(holes: list, handicap: int) -> tuple:
    def points(par: int, index: int, strokes: int | None) -> int:
        given = len(range(index, handicap + 1, 18)) if handicap >= 0 else -(index > 18 + handicap)
        return 0 if strokes is None else max(par + 2 - (strokes - given), 0)

    card = tuple(points(*hole) for hole in holes)
    return sum(card), card
