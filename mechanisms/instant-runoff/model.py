from hypothesis import strategies as st

NAMES = ["ash", "elm", "fir", "oak", "yew"]


def with_ballots(candidates):
    rankings = st.lists(st.sampled_from(candidates), max_size=4, unique=True)
    return st.tuples(st.just(candidates), st.lists(st.tuples(st.integers(1, 5), rankings), max_size=7))


inputs = st.builds(lambda names, size: names[:size], st.permutations(NAMES), st.integers(1, 5)).flatmap(with_ballots)


def valid(candidates, ballots):
    return len(set(candidates)) == len(candidates) >= 1 and all(
        count >= 1 and len(set(ranking)) == len(ranking) and set(ranking) <= set(candidates)
        for count, ranking in ballots
    )


def reference(candidates, ballots):
    history = {name: [] for name in candidates}
    eliminated = []
    while True:
        tally = dict.fromkeys(history, 0)
        for count, ranking in ballots:
            choices = [name for name in ranking if name in tally]
            if choices:
                tally[choices[0]] += count
        leader = max(tally, key=tally.get)
        if len(tally) == 1 or 2 * tally[leader] > sum(tally.values()):
            return {"winner": leader, "votes": tally[leader], "eliminated": eliminated}
        for name, votes in tally.items():
            history[name].insert(0, votes)
        loser = min(reversed(history), key=history.get)
        eliminated.append(loser)
        del history[loser]
