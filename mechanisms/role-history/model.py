from hypothesis import strategies as st

users = st.sampled_from(["ann", "bo", "cy"])
roles = st.sampled_from(["read", "edit", "own"])
change = st.one_of(
    st.tuples(st.sampled_from(["grant", "revoke"]), users, roles),
    st.tuples(st.just("mirror"), users, users),
    st.tuples(st.just("restore"), st.just(0) | st.integers(0, 2)),
)
inputs = st.tuples(st.dictionaries(users, st.sets(roles, max_size=2), max_size=2), st.lists(change, max_size=4))


def is_change(number, kind, *rest):
    if kind == "restore":
        return len(rest) == 1 and type(rest[0]) is int and 0 <= rest[0] <= number
    return kind in ("grant", "revoke", "mirror") and len(rest) == 2 and all(isinstance(name, str) for name in rest)


def valid(opening, changes):
    return all(type(held) is set for held in opening.values()) and all(
        is_change(number, *change) for number, change in enumerate(changes)
    )


def copied(table):
    return {user: set(held) for user, held in table.items()}


def reference(opening, changes):
    table = copied(opening)
    history = [copied(table)]
    for kind, *operands in changes:
        if kind == "restore":
            table = copied(history[operands[0]])
        elif kind == "mirror":
            user, model = operands
            table[user] = set(table.get(model, ()))
        elif kind == "grant":
            user, role = operands
            table.setdefault(user, set()).add(role)
        else:
            user, role = operands
            table.get(user, set()).discard(role)
        history.append(copied(table))
    return history
