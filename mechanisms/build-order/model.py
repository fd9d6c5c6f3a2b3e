from hypothesis import strategies as st

TASKS = ["app", "cli", "core", "docs", "lib", "util"]


def layered(names):
    later = {name: st.lists(st.sampled_from(names[at + 1:]), max_size=3) for at, name in enumerate(names[:4])}
    return st.fixed_dictionaries(later)


tasks = st.sampled_from(TASKS)
graphs = st.permutations(TASKS).flatmap(layered) | st.dictionaries(tasks, st.lists(tasks, max_size=2), max_size=5)
inputs = st.tuples(graphs, st.lists(tasks, max_size=3))


def valid(needs, targets):
    return all(isinstance(name, str) for names in [targets, *needs.values()] for name in names)


def accept(args, actual, expected):
    if not (isinstance(actual, list) and isinstance(expected, list)):
        return actual == expected
    return sorted(actual, key=repr) == sorted(expected, key=repr) and all(
        need in actual[:position] for position, task in enumerate(actual) for need in args[0].get(task, [])
    )


def reference(needs, targets):
    order, active = [], set()

    def visit(task):
        if task in active:
            raise ValueError("dependency cycle")
        if task in order:
            return
        active.add(task)
        for need in needs.get(task, []):
            visit(need)
        active.remove(task)
        order.append(task)

    for target in targets:
        visit(target)
    return order
