"""Model-written from the contract alone."""

import operator
from functools import cache
from typing import NamedTuple

COMPARISONS = {
    "": operator.eq,
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "~": operator.ge,
    "^": operator.ge,
}


class Version(NamedTuple):
    numbers: tuple
    stable: bool
    labels: tuple


def parse_version(text):
    numbers, _, suffix = text.partition("-")
    labels = tuple((0, int(label)) if label.isdigit() else (1, label) for label in suffix.split(".") if label)
    return Version(tuple(map(int, numbers.split("."))), not labels, labels)


def parse_alternative(text):
    if " - " in text:
        low, high = text.split(" - ")
        text = f">={low} <={high}"
    terms = []
    for term in text.split():
        if term != "*":
            bound = term.lstrip("=!<>~^")
            terms.append((term.removesuffix(bound), parse_version(bound)))
    return terms


def holds(symbol, bound, version):
    written = len(bound.numbers)
    unchanged = 0
    if symbol == "~":
        unchanged = min(written, 2)
    elif symbol == "^":
        unchanged = next((index + 1 for index, number in enumerate(bound.numbers) if number), written)
    if version.numbers[:unchanged] != bound.numbers[:unchanged]:
        return False
    compare = COMPARISONS[symbol]
    return compare(version, bound) if written == 3 else compare(version.numbers[:written], bound.numbers)


def range_allows(version_range, version_text):
    version = parse_version(version_text)
    return any(
        all(holds(symbol, bound, version) for symbol, bound in terms)
        and (version.stable or any(bound.labels and bound.numbers == version.numbers for _, bound in terms))
        for terms in map(parse_alternative, version_range.split(" || "))
    )


def solve(releases, wanted, settings):
    allows = cache(range_allows)
    locked = dict(settings.get("locked", []))
    overrides = dict(settings.get("overrides", []))
    runtime = settings.get("runtime")

    candidates = {}
    ranked = sorted(releases, key=lambda release: parse_version(release["version"]), reverse=not settings.get("oldest"))
    for release in ranked:
        if runtime and release.get("runs_on") and not allows(release["runs_on"], runtime):
            continue
        options = candidates.setdefault(release["name"], [])
        if release["version"] == locked.get(release["name"]):
            options.insert(0, release)
        elif not release.get("yanked"):
            options.append(release)

    def search(chosen, needed, constraints):
        if not all(allows(version_range, chosen[name]) for name, version_range in constraints if name in chosen):
            return None
        package = min(needed - chosen.keys(), default=None)
        if package is None:
            return [[name, version] for name, version in chosen.items()]
        for release in candidates.get(package, []):
            needs = release.get("needs", [])
            added = [(name, overrides.get(name, text)) for name, text in [*needs, *release.get("limits", [])]]
            answer = search(
                {**chosen, package: release["version"]}, needed | {name for name, _ in needs}, constraints + added
            )
            if answer is not None:
                return answer
        return None

    return search({}, {name for name, _ in wanted}, list(wanted))
