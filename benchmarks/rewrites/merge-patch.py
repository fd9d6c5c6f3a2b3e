def solve(target: dict, patch: dict) -> dict:
    pending = [(target, patch)]
    while pending:
        held, changes = pending.pop()
        for key in sorted(changes):
            if isinstance(changes[key], dict):
                if not isinstance(held.get(key), dict):
                    held[key] = {}
                pending.append((held[key], changes[key]))
            elif changes[key] is not None:
                held[key] = changes[key]
            elif key in held:
                del held[key]
    return target
