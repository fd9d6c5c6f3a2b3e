import re
from collections import namedtuple

from hypothesis import strategies as st

versions = st.sampled_from(["1.0.0", "2.0.0", "1.1.0", "2.0.0-rc.1", "0.1.0", "2.0.0-2"])
ranges = st.sampled_from(["*", "1", "2", "^1.0.0", ">1.0", "<2"]) | st.sampled_from([
    "~1.0", "^0.1", "^0.0", "<=1.1", "!=1.1.0", "1.0.0 - 2", ">=2.0.0-1", "0 || >=1.1 <3", "<2.0.0-rc.1 || 2", "=2.0.0",
])


@st.composite
def projects(draw):
    names = "abcd"[:draw(st.sampled_from([3, 2, 4]))]
    demands = st.lists(st.tuples(st.sampled_from(names[::-1]), ranges), min_size=1, max_size=2)
    extras = st.one_of(
        st.builds(dict, needs=demands),
        st.builds(dict, limits=demands),
        st.builds(dict, needs=demands, limits=demands),
        st.sampled_from([{"yanked": True}, {"runs_on": "1"}]),
    )
    releases = []
    for name in names:
        for version in dict.fromkeys([draw(versions), "1.0.0"]):
            extra = draw(extras) if draw(st.booleans()) or name == "a" else {}
            releases.append({"name": name, "version": version, **extra})
    wanted = [("a", "*"), *draw(demands)]
    settings = st.one_of(
        st.sampled_from([{}, {"oldest": True}, {"runtime": "2.0.0"}]),
        st.builds(dict, locked=st.tuples(st.tuples(st.sampled_from(names), versions))),
        st.builds(dict, overrides=demands.map(lambda pairs: pairs[:1])),
    )
    return releases, wanted, draw(settings)


def listed(name, version=1, **fields):
    return {"name": name, "version": f"{version}.0.0" if isinstance(version, int) else version, **fields}


def wanting(names, *releases):
    return list(releases), [(name, "*") for name in names], {}


def choosing(text, *versions):
    return [listed("a", version) for version in versions], [("a", text)], {}


# Corners of the contract that random draws seldom reach.
CORNERS = [
    wanting("ab", listed("a", limits=[("c", "1")]), listed("b", 2, needs=[("c", "*")]), listed("b"), listed("c", 2)),
    wanting(
        "abcd", listed("a", 2), listed("a"), listed("b", 2, limits=[("d", "2")]), listed("b"), listed("c"),
        listed("d", 2, needs=[("e", "*")]), listed("d", needs=[("f", "*")]), listed("e", needs=[("a", "1")]),
    ),
    wanting(
        "ac", listed("a", 2, needs=[("b", "*")]), listed("a"), listed("b", limits=[("d", "2")]),
        listed("c", needs=[("d", "*")]), listed("d"),
    ),
    choosing(">=1.0.0-1", "1.0.0-9", "1.0.0-10", "1.0.0-10.0", "1.0.1-1"),
    choosing("1.0.0-1 - 1.0.0-rc", "1.0.0-10", "1.0.0-b", "1.0.0-rc.1"),
    choosing("^0.0.1 || ^0.1.1", "0.0.1", "0.0.2", "0.1.0", "0.2.0"),
    choosing("~1.2.3", "1.2.3", "1.2.10", "1.3.0"),
    choosing("^0 !=0.3 >0.1", "0.1.5", "0.2.0", "0.3.1", "1.0.0"),
    choosing("<=1.2", "1.2.0", "1.2.5", "1.3.0"),
    ([listed("a", 2), listed("a", yanked=True)], [("a", "*")], {"locked": [("a", "1.0.0")]}),
    ([listed("a", 3, runs_on="1"), listed("a", 2, runs_on="2"), listed("a")], [("a", "*")], {"runtime": "2.0.0"}),
    choosing("^1.0.0 <=2.0.0-rc.1", "1.1.0", "2.0.0-2"),
    wanting("ab", listed("a", limits=[("c", "1")]), listed("b", 2, needs=[("c", "*")]), listed("b")),
    wanting(
        "abc", listed("a", limits=[("c", "1")]), listed("b", 2, limits=[("c", "3")]), listed("b"),
        listed("c", 2), listed("c"),
    ),
    ([listed("a", 2), listed("a"), listed("b", needs=[("a", "1")])], [("a", "1")], {"overrides": [("a", "*")]}),
]
inputs = st.sampled_from(CORNERS) | projects()

NUMBER = "(0|[1-9][0-9]*)"
LABEL = f"({NUMBER}|[a-z][a-z0-9]*)"
FULL = rf"{NUMBER}\.{NUMBER}\.{NUMBER}(-{LABEL}(\.{LABEL})*)?"
PARTIAL = rf"({FULL}|{NUMBER}(\.{NUMBER})?)"
TERM = rf"(\*|([<>]=?|!?=|[~^])?{PARTIAL})"
ALTERNATIVE = f"({PARTIAL} - {PARTIAL}|{TERM}( {TERM})*)"
RANGE = rf"{ALTERNATIVE}( \|\| {ALTERNATIVE})*"


def are_pairs(pairs, pattern):
    return isinstance(pairs, (list, tuple)) and all(
        isinstance(pair, (list, tuple)) and len(pair) == 2
        and re.fullmatch("[a-z]+", pair[0]) and re.fullmatch(pattern, pair[1])
        for pair in pairs
    )


def is_release(name, version, needs=(), limits=(), yanked=False, runs_on="*"):
    return (
        are_pairs([(name, version)], FULL) and are_pairs(needs, RANGE) and are_pairs(limits, RANGE)
        and type(yanked) is bool and re.fullmatch(RANGE, runs_on)
    )


def are_settings(locked=(), overrides=(), oldest=False, runtime="1.0.0"):
    return (
        are_pairs(locked, FULL) and len(dict(locked)) == len(locked)
        and are_pairs(overrides, RANGE) and len(dict(overrides)) == len(overrides)
        and type(oldest) is bool and re.fullmatch(FULL, runtime)
    )


def valid(releases, wanted, settings):
    return (
        len(releases) <= 20 and all(is_release(**release) for release in releases)
        and len({(release["name"], release["version"]) for release in releases}) == len(releases)
        and are_pairs(wanted, RANGE) and are_settings(**settings)
    )


Version = namedtuple("Version", "numbers is_final labels")
Demand = namedtuple("Demand", "name allowed is_need")
PROJECT = ""


def parse_version(text):
    core, _, suffix = text.partition("-")
    labels = [(0, int(label)) if label.isdigit() else (1, label) for label in suffix.split(".") if label]
    return Version(tuple(map(int, core.split("."))), not labels, tuple(labels))


def compare(version, bound):
    if len(bound.numbers) < 3:
        version, bound = version.numbers[:len(bound.numbers)], bound.numbers
    return (version > bound) - (version < bound)


class Term:
    SIGNS = {
        "": (0,),
        "=": (0,),
        "!=": (-1, 1),
        "<": (-1,),
        "<=": (-1, 0),
        ">": (1,),
        ">=": (0, 1),
        "~": (0, 1),
        "^": (0, 1),
    }

    def __init__(self, text):
        self.operator, written = re.fullmatch("([^0-9]*)(.*)", text).groups()
        self.bound = parse_version(written)

    def pinned(self):
        numbers = self.bound.numbers
        if self.operator == "~":
            return numbers[:2]
        for index, number in enumerate(numbers):
            if number:
                return numbers[:index + 1]
        return numbers

    def ceiling(self):
        *leading, last = self.pinned()
        return Version((*leading, last + 1), False, ())

    def holds(self, version):
        if self.operator in ("~", "^") and compare(version, self.ceiling()) >= 0:
            return False
        return compare(version, self.bound) in self.SIGNS[self.operator]


class Range:
    def __init__(self, text):
        self.alternatives = []
        for alternative in text.split(" || "):
            words = alternative.split()
            if "-" in words:
                words = [">=" + words[0], "<=" + words[2]]
            self.alternatives.append([Term(word) for word in words if word != "*"])

    def __contains__(self, version):
        for terms in self.alternatives:
            previews = {term.bound.numbers for term in terms if not term.bound.is_final}
            if (version.is_final or version.numbers in previews) and all(term.holds(version) for term in terms):
                return True
        return False


class Requirements:
    def __init__(self, overrides):
        self.overrides, self.parsed = dict(overrides), {}

    def range_for(self, source, name, text):
        written = text if source == PROJECT else self.overrides.get(name, text)
        if written not in self.parsed:
            self.parsed[written] = Range(written)
        return self.parsed[written]

    def demands(self, source, pairs, is_need):
        return [Demand(name, self.range_for(source, name, text), is_need) for name, text in pairs]


class Release:
    def __init__(self, fields, requirements):
        self.name, self.text = fields["name"], fields["version"]
        self.version = parse_version(self.text)
        self.is_yanked = fields.get("yanked", False)
        self.runs_on = Range(fields["runs_on"]) if "runs_on" in fields else None
        self.demands = []
        for key in ("needs", "limits"):
            self.demands += requirements.demands(self.name, fields.get(key, []), key == "needs")

    def supports(self, runtime):
        return runtime is None or self.runs_on is None or runtime in self.runs_on


class Registry:
    def __init__(self, listing, settings):
        self.locked = dict(settings.get("locked", []))
        self.requirements = Requirements(settings.get("overrides", []))
        runtime = parse_version(settings["runtime"]) if "runtime" in settings else None
        releases = [Release(fields, self.requirements) for fields in listing]
        releases.sort(key=lambda release: release.version, reverse=not settings.get("oldest"))
        self.by_name = {}
        for release in releases:
            if release.supports(runtime):
                self.by_name.setdefault(release.name, []).append(release)

    def candidates(self, name):
        preferred, others = [], []
        for release in self.by_name.get(name, []):
            if release.text == self.locked.get(name):
                preferred.append(release)
            elif not release.is_yanked:
                others.append(release)
        return preferred + others


class Resolver:
    def __init__(self, registry):
        self.registry = registry
        self.chosen, self.dead_ends = {}, {}
        self.needed_by, self.excluded_by = {}, {}

    def impose(self, source, demands):
        for name, allowed, is_need in demands:
            if is_need:
                self.needed_by.setdefault(name, source)
            for release in self.registry.candidates(name):
                if release.version not in allowed:
                    self.excluded_by.setdefault(release, source)

    def choose(self, release):
        self.chosen[release.name] = release
        self.impose(release.name, release.demands)

    def retract(self, release):
        del self.chosen[release.name]
        self.needed_by = {name: source for name, source in self.needed_by.items() if source != release.name}
        self.excluded_by = {other: source for other, source in self.excluded_by.items() if source != release.name}

    def next_package(self):
        return min(self.needed_by.keys() - self.chosen.keys(), default=None)

    def clash(self, release):
        if release in self.excluded_by:
            return {self.excluded_by[release]}
        for name, allowed, _ in release.demands:
            other = release if name == release.name else self.chosen.get(name)
            if other is not None and other.version not in allowed:
                return {name}
        return None

    def known_dead_end(self, release):
        for context in self.dead_ends.get(release, []):
            if all(self.chosen.get(name) is other for name, other in context.items()):
                return set(context)
        return None

    def learn(self, release, culprits):
        context = {name: other for name, other in self.chosen.items() if name in culprits}
        self.dead_ends.setdefault(release, []).append(context)

    def search(self):
        name = self.next_package()
        if name is None:
            return None
        blamed = {self.needed_by[name]}
        for release in self.registry.candidates(name):
            culprits = self.clash(release) or self.known_dead_end(release)
            if culprits is None:
                self.choose(release)
                culprits = self.search()
                if culprits is None:
                    return None
                self.retract(release)
                if name not in culprits:
                    return culprits
                self.learn(release, culprits)
            blamed |= culprits
        return blamed - {name}


def reference(releases, wanted, settings):
    registry = Registry(releases, settings)
    resolver = Resolver(registry)
    resolver.impose(PROJECT, registry.requirements.demands(PROJECT, wanted, True))
    if resolver.search() is not None:
        return None
    return [[name, release.text] for name, release in resolver.chosen.items()]
