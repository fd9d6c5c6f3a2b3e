from hypothesis import strategies as st

players = st.sampled_from(["ann", "bo", "cy"])
inputs = st.tuples(st.integers(1, 3))
methods = {
    "add": st.tuples(players, st.integers(-2, 4)),
    "remove": st.tuples(players),
    "top": st.tuples(),
    "rank": st.tuples(players),
}


def valid(arguments, calls):
    return arguments[0] >= 1


class ScoreBoard:
    def __init__(self, size):
        self.size, self.totals, self.ranking = size, {}, None

    def standings(self):
        if self.ranking is None:
            self.ranking = sorted(self.totals, key=lambda player: (-self.totals[player], player))
        return self.ranking

    def add(self, player, points):
        self.totals[player] = self.totals.get(player, 0) + points
        self.ranking = None
        return self.totals[player]

    def remove(self, player):
        total = self.totals.pop(player)
        self.ranking = None
        return total

    def top(self):
        return self.standings()[:self.size]

    def rank(self, player):
        if player not in self.totals:
            raise KeyError(player)
        return self.standings().index(player) + 1


reference = ScoreBoard
