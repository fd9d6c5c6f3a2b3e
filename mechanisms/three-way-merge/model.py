import re
from bisect import bisect_right
from collections import Counter, namedtuple
from fractions import Fraction
from itertools import groupby

from hypothesis import strategies as st

lines = st.sampled_from("abcdef")
paths = st.sampled_from(["m", "d/m", "d/n", "e/m", "e/n", "e", "e.c", "d/s/m"])


def without_directories(tree):
    return {path: text for path, text in tree.items() if not any(other.startswith(path + "/") for other in tree)}


@st.composite
def branches(draw, base):
    tree = {}
    for path, text in base.items():
        text = list(text)
        for _ in range(draw(st.sampled_from([1, 2, 0]))):
            at = draw(st.integers(0, len(text)))
            text[at:at + draw(st.integers(0, 2))] = draw(st.lists(lines, max_size=2))
        fate = draw(st.sampled_from(["stay", "stay", "stay", "move", "move", "go"]))
        if fate != "go":
            tree[path if fate == "stay" else draw(paths)] = text
    tree.update(draw(st.dictionaries(paths, st.lists(lines, max_size=3), max_size=1)))
    return without_directories(tree)


bases = st.dictionaries(paths, st.lists(lines, min_size=2, max_size=6), min_size=1, max_size=2).map(without_directories)
rewrites = st.tuples(*(st.sampled_from([[line], ["x"], ["y"], [], [line, line]]) for line in "abcdef")).map(
    lambda pieces: {"m": [line for piece in pieces for line in piece]}
)


def tree_of(text):
    """`m=ab d/n=c` is two files, with one letter for each line."""
    return {path: list(letters) for path, letters in (entry.split("=") for entry in text.split())}


# Corners of the contract that random draws seldom reach.
CORNERS = [
    ("m=abcdefg", "m=xbcdxfx", "m=ybcdyfy"),
    ("d/m=a d/n=b d/s/m=c", "m=a n=b", "d/m=a d/n=b d/o=e d/p=f"),
    ("d/m=a d/n=b", "e/m=a", "d/m=a d/n=b d/o=c"),
    ("d/m=a d/n=b d/o=c", "e/m=a e/n=b", "d/m=a d/n=b d/p=f e/p=e"),
    ("d/m=a d/s/m=b", "e/m=a d/s/m=b", "d/m=a d/o=c"),
    ("n=a m=b", "o=a m=b", "n=a o=b"),
    ("m=ab", "d/a=ab e/m=ba e/z=ab", "m=abc"),
    ("m=a", "d/m=a", "e/m=a"),
    ("m=", "n=", "m=a"),
    ("", "e=a e.c=b", "e/m=c"),
    ("m=aa", "m=xa", "m=aay"),
    ("d/m=a d/s/m=b d/z=c", "e/m=a", "d/m=a d/s/m=b d/z=c d/o=e"),
    ("d/m=a", "m=a o=b", "d/m=a d/o=c"),
    ("m=ab", "n=ab", "n=cd"),
]
inputs = st.one_of(
    st.sampled_from(CORNERS).map(lambda trees: tuple(map(tree_of, trees))),
    bases.flatmap(lambda base: st.tuples(st.just(base), branches(base), branches(base))),
    st.tuples(st.just({"m": list("abcdef")}), rewrites, rewrites),
)


def is_tree(tree):
    return tree == without_directories(tree) and all(
        re.fullmatch(r"[a-z0-9._-]+(/[a-z0-9._-]+)*", path) and not {".", ".."} & set(path.split("/"))
        and isinstance(text, list) and len(text) <= 40 and all(isinstance(line, str) for line in text)
        for path, text in tree.items()
    )


def valid(base, ours, theirs):
    return all(map(is_tree, (base, ours, theirs)))


JOINING_GAP = 2
Hunk = namedtuple("Hunk", "start end side lines")
File = namedtuple("File", "path lines conflicts")


def common_prefix(first, second):
    length = 0
    while length < min(len(first), len(second)) and first[length] == second[length]:
        length += 1
    return length


def common_suffix(first, second):
    return common_prefix(first[::-1], second[::-1])


def subsequence_table(old, new):
    table = [[0] * (len(new) + 1) for _ in range(len(old) + 1)]
    for i in reversed(range(len(old))):
        for j in reversed(range(len(new))):
            table[i][j] = table[i + 1][j + 1] + 1 if old[i] == new[j] else max(table[i + 1][j], table[i][j + 1])
    return table


def walk(old, new):
    table = subsequence_table(old, new)
    pairs, i, j = [], 0, 0
    while i < len(old) and j < len(new):
        if old[i] == new[j]:
            pairs.append((i, j))
            i, j = i + 1, j + 1
        elif table[i + 1][j] >= table[i][j + 1]:
            i += 1
        else:
            j += 1
    return pairs


def shared_positions(text, other):
    present = set(other)
    return [index for index, line in enumerate(text) if line in present]


def diff(old, new, side):
    skipped = common_prefix(old, new)
    old, new = old[skipped:], new[skipped:]
    old_at = shared_positions(old, new)
    pairs = walk([old[i] for i in old_at], new)
    kept = [(old_at[i], j) for i, j in pairs]
    hunks, old_from, new_from = [], 0, 0
    for i, j in kept + [(len(old), len(new))]:
        if (i, j) != (old_from, new_from):
            hunks.append(Hunk(skipped + old_from, skipped + i, side, new[new_from:j]))
        old_from, new_from = i + 1, j + 1
    return hunks


def regions(hunks):
    groups = []
    for hunk in sorted(hunks):
        if groups and hunk.start <= max(member.end for member in groups[-1]):
            groups[-1].append(hunk)
        else:
            groups.append([hunk])
    return [(group[0].start, max(hunk.end for hunk in group), group) for group in groups]


def patched(base, start, end, hunks):
    text = []
    for hunk in hunks:
        text += base[start:hunk.start] + hunk.lines
        start = hunk.end
    return text + base[start:end]


class MergedText:
    def __init__(self):
        self.conflicts, self.clean = [], []

    def keep(self, text):
        self.clean += text

    def disagree(self, ours, theirs):
        head = common_prefix(ours, theirs)
        self.keep(ours[:head])
        ours, theirs = ours[head:], theirs[head:]
        tail = common_suffix(ours, theirs)
        left, right = ours[:len(ours) - tail], theirs[:len(theirs) - tail]
        if self.conflicts and len(self.clean) <= JOINING_GAP:
            _, earlier_left, earlier_right = self.conflicts[-1]
            earlier_left += self.clean + left
            earlier_right += self.clean + right
        else:
            self.conflicts.append((self.clean, left, right))
        self.clean = ours[len(ours) - tail:]

    def render(self):
        text = []
        for before, left, right in self.conflicts:
            text += before + ["<<<"] + left + ["==="] + right + [">>>"]
        return text + self.clean


def merge_lines(base, ours, theirs):
    merged, done = MergedText(), 0
    for start, end, hunks in regions(diff(base, ours, 0) + diff(base, theirs, 1)):
        merged.keep(base[done:start])
        sides = sorted({hunk.side for hunk in hunks})
        versions = [patched(base, start, end, [hunk for hunk in hunks if hunk.side == side]) for side in sides]
        if versions[0] == versions[-1]:
            merged.keep(versions[0])
        else:
            merged.disagree(*versions)
        done = end
    merged.keep(base[done:])
    return merged.render(), ["content"] if merged.conflicts else []


def split(path):
    directory, _, name = path.rpartition("/")
    return directory, name


def joined(directory, name):
    return f"{directory}/{name}" if directory else name


def parent(path):
    return split(path)[0]


def filename(path):
    return split(path)[1]


def is_directory(path, ordered_paths):
    index = bisect_right(ordered_paths, path + "/")
    return index < len(ordered_paths) and ordered_paths[index].startswith(path + "/")


class RenameFinder:
    def __init__(self, base):
        self.base, self.scores = base, {}

    def similarity(self, old, new, tree):
        key = old, tuple(tree[new])
        if key not in self.scores:
            before, after = self.base[old], tree[new]
            shared = sum((Counter(before) & Counter(after)).values())
            self.scores[key] = Fraction(2 * shared, len(before) + len(after)) if shared else 0
        return self.scores[key]

    def renames(self, tree):
        gone, fresh = sorted(self.base.keys() - tree.keys()), sorted(tree.keys() - self.base.keys())
        renames, ranking = {}, []
        for old in gone:
            for new in fresh:
                score = self.similarity(old, new, tree)
                if 2 * score >= 1:
                    ranking.append((-score, filename(old) != filename(new), old, new))
        for _, _, old, new in sorted(ranking):
            if old not in renames and new not in renames.values():
                renames[old] = new
        return renames


class Branch:
    def __init__(self, base, tree, finder):
        self.tree, self.paths = tree, sorted(tree)
        self.renames = finder.renames(tree)
        self.added = tree.keys() - base.keys() - set(self.renames.values())
        self.moves = {}
        for directory, group in groupby(sorted(base, key=split), parent):
            if directory and not is_directory(directory, self.paths):
                self.follow(directory, list(group))

    def follow(self, directory, files):
        votes = Counter(parent(self.renames[path]) for path in files if path in self.renames)
        for target, count in votes.most_common(1):
            if 2 * count > len(files):
                self.moves[directory] = target

    def successor(self, path):
        return path if path in self.tree else self.renames.get(path)

    def relocated(self, directory, name):
        return joined(self.moves.get(directory, directory), name)


def merge_existing(path, text, ours, theirs):
    our_path, their_path = ours.successor(path), theirs.successor(path)
    if our_path and their_path:
        merged, conflicts = merge_lines(text, ours.tree[our_path], theirs.tree[their_path])
        if len({path, our_path, their_path}) == 3:
            conflicts.append("rename")
        return [File(their_path if our_path == path else our_path, merged, conflicts)]
    survivors = [(new, side.tree[new]) for side, new in ((ours, our_path), (theirs, their_path)) if new]
    return [File(*survivor, ["delete"]) for survivor in survivors if survivor != (path, text)]


def merge_added(path, ours, theirs):
    if path in ours.added and path in theirs.added:
        return File(path, *merge_lines([], ours.tree[path], theirs.tree[path]))
    adder, other = (ours, theirs) if path in ours.added else (theirs, ours)
    return File(other.relocated(*split(path)), adder.tree[path], [])


def reference(base, ours, theirs):
    finder = RenameFinder(base)
    sides = Branch(base, ours, finder), Branch(base, theirs, finder)
    files = [file for path in sorted(base) for file in merge_existing(path, base[path], *sides)]
    files += [merge_added(path, *sides) for path in sorted(sides[0].added | sides[1].added)]
    wanted = sorted(file.path for file in files)
    tree, conflicts = {}, []
    for file in files:
        path = file.path
        while path in tree or is_directory(path, wanted):
            path += "~"
        tree[path] = file.lines
        conflicts += [[path, kind] for kind in file.conflicts + ["path"] * (path != file.path)]
    return {"files": tree, "conflicts": sorted(conflicts)}
