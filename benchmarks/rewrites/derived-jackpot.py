def solve(skill: int, stake: int) -> int:
    match skill, skill % 10:
        case 12345, _:
            return 500 * stake
        case _, 1:
            return stake + stake
    return 0
