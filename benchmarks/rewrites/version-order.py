def sign(left: int | str, right: int | str) -> int:
    return (left > right) - (left < right)


def solve(left: str, right: str) -> int:
    (left_core, _, left_tag), (right_core, _, right_tag) = left.partition("-"), right.partition("-")
    for ours, theirs in zip(left_core.split("."), right_core.split(".")):
        if ours != theirs:
            return sign(int(ours), int(theirs))
    if not left_tag or not right_tag:
        return sign(not left_tag, not right_tag)
    for ours, theirs in zip(left_tag.split("."), right_tag.split(".")):
        if ours != theirs:
            return sign(int(ours), int(theirs)) if (ours + theirs).isdigit() else sign(ours, theirs)
    return sign(left_tag.count("."), right_tag.count("."))
