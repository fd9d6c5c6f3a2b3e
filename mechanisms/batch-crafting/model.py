from hypothesis import strategies as st

materials = st.sampled_from(["ore", "hide", "gem", "wood", "herb"])
recipes = st.fixed_dictionaries({
    "inputs": st.dictionaries(materials, st.integers(1, 6), min_size=1, max_size=3),
    "output": st.sampled_from(["bar", "potion", "arrow"]),
    "yield": st.integers(1, 5),
    "stack": st.integers(1, 20),
})
inputs = st.tuples(recipes, st.dictionaries(materials, st.integers(0, 80)), st.integers(-2, 30), st.integers(0, 120))


def valid(recipe, inventory, requested, skill):
    return (
        len(recipe["inputs"]) >= 1
        and all(amount >= 1 for amount in recipe["inputs"].values())
        and 1 <= recipe["yield"] <= 100
        and recipe["stack"] >= 1
        and all(amount >= 0 for amount in inventory.values())
        and requested <= 1000
        and skill >= 0
        and recipe["output"] not in [*recipe["inputs"], *inventory]
    )


def reference(recipe, inventory, requested, skill):
    affordable = min(inventory.get(name, 0) // amount for name, amount in recipe["inputs"].items())
    crafts = max(0, min(requested, affordable))
    made = crafts * recipe["yield"]
    if skill >= 50:
        made += crafts // 5
    full, rest = divmod(made, recipe["stack"])
    stacks = [recipe["stack"]] * full
    if rest > 0:
        stacks.append(rest)
    left = dict(inventory)
    for name, amount in recipe["inputs"].items():
        left[name] = left.get(name, 0) - crafts * amount
    return {"crafts": crafts, "made": made, "stacks": stacks, "left": dict(sorted(left.items()))}
