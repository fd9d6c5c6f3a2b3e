from collections import Counter


def solve(recipe: dict, inventory: dict, requested: int, skill: int) -> dict:
    left, crafts = Counter(inventory), 0
    left.update(dict.fromkeys(recipe["inputs"], 0))
    while crafts < requested and all(left[name] >= need for name, need in recipe["inputs"].items()):
        left.subtract(recipe["inputs"])
        crafts += 1
    made = sum(recipe["yield"] + (skill > 49 and number % 5 == 0) for number in range(1, crafts + 1))
    stacks = [min(recipe["stack"], made - start) for start in range(0, made, recipe["stack"])]
    return {"left": left, "stacks": stacks, "made": made, "crafts": crafts}
