from hypothesis import strategies as st

seeds = st.one_of(st.integers(0, 3), st.integers(0, 15))
inputs = st.tuples(st.lists(seeds, min_size=14, max_size=14), st.integers(0, 1), st.integers(0, 5))


def valid(board, player, pit):
    return len(board) == 14 and all(0 <= n <= 72 for n in board) and player in (0, 1) and 0 <= pit <= 5


def reference(board, player, pit):
    board = list(board)
    first = 7 * player
    store = first + 6
    at = first + pit
    hand, board[at] = board[at], 0
    if hand == 0:
        raise ValueError("empty pit")
    while hand:
        at = (at + 1) % 14
        if at != (store + 7) % 14:
            board[at] += 1
            hand -= 1
    if first <= at < store and board[at] == 1 and board[12 - at] > 0:
        board[store] += board[12 - at] + 1
        board[at] = board[12 - at] = 0
    if not any(board[0:6]) or not any(board[7:13]):
        return [[0] * 6 + [sum(board[:7])] + [0] * 6 + [sum(board[7:])], None]
    return [board, player if at == store else 1 - player]
