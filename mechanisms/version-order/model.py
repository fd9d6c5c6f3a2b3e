import re

from hypothesis import strategies as st

cores = st.sampled_from(["1.0.0"] * 5 + ["1.0.2", "1.9.0", "1.10.0", "1.20.3", "1.100.0", "2.0.0", "0.9.9"])
identifiers = st.sampled_from(["0", "2", "10", "alpha", "beta", "rc", "rc-2", "rc-10", "1a", "zeta"])
prereleases = st.lists(identifiers, max_size=2).map(lambda parts: "-" + ".".join(parts) if parts else "")
builds = st.sampled_from(["", "", "", "+5", "+arm", "+x-1"])
inputs = st.tuples(st.lists(st.tuples(cores, prereleases, builds).map("".join), max_size=4))


def valid(versions):
    number = "(0|[1-9][0-9]*)"
    part = f"({number}|[0-9]*[a-z-][a-z0-9-]*)"
    pattern = rf"{number}\.{number}\.{number}(-{part}(\.{part})*)?(\+[a-z0-9-]+(\.[a-z0-9-]+)*)?"
    return all(re.fullmatch(pattern, version) for version in versions)


def identifier_key(part):
    return (0, int(part)) if part.isdigit() else (1, part)


def precedence(version):
    public = version.partition("+")[0]
    core, _, prerelease = public.partition("-")
    numbers = [int(number) for number in core.split(".")]
    if not prerelease:
        return numbers, 1
    return numbers, 0, [identifier_key(part) for part in prerelease.split(".")]


def reference(versions):
    return sorted(versions, key=precedence)
