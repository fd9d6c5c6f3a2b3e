"""Model-written from the contract alone."""

from collections import Counter
from fractions import Fraction
from posixpath import basename, dirname, join
from typing import NamedTuple

MAX_JOINED_GAP = 2


class Hunk(NamedTuple):
    start: int
    end: int
    side: int
    lines: list


class Conflict(NamedTuple):
    ours: list
    theirs: list


def diff(base, lines, side):
    common = [[0] * (len(lines) + 1) for _ in range(len(base) + 1)]
    for old in reversed(range(len(base))):
        for new in reversed(range(len(lines))):
            if base[old] == lines[new]:
                common[old][new] = common[old + 1][new + 1] + 1
            else:
                common[old][new] = max(common[old + 1][new], common[old][new + 1])
    kept = []
    old = new = 0
    while old < len(base) and new < len(lines):
        if base[old] == lines[new]:
            kept.append((old, new))
            old, new = old + 1, new + 1
        elif common[old + 1][new] >= common[old][new + 1]:
            old += 1
        else:
            new += 1
    hunks = []
    old_start = new_start = 0
    for old, new in [*kept, (len(base), len(lines))]:
        if old > old_start or new > new_start:
            hunks.append(Hunk(old_start, old, side, lines[new_start:new]))
        old_start, new_start = old + 1, new + 1
    return hunks


def group_regions(hunks):
    regions = []
    for hunk in sorted(hunks):
        if regions and hunk.start <= max(earlier.end for earlier in regions[-1]):
            regions[-1].append(hunk)
        else:
            regions.append([hunk])
    return regions


def apply_hunks(base, start, end, hunks):
    lines = []
    for hunk in hunks:
        lines += base[start : hunk.start] + hunk.lines
        start = hunk.end
    return lines + base[start:end]


def common_prefix_length(left, right):
    shortest = min(len(left), len(right))
    return next((index for index in range(shortest) if left[index] != right[index]), shortest)


def add_conflict(pieces, ours, theirs):
    for gap in range(min(MAX_JOINED_GAP + 1, len(pieces))):
        index = len(pieces) - 1 - gap
        if isinstance(pieces[index], Conflict):
            earlier, *between = pieces[index:]
            pieces[index:] = [Conflict(earlier.ours + between + ours, earlier.theirs + between + theirs)]
            return
    pieces.append(Conflict(ours, theirs))


def merge_lines(base, ours, theirs):
    """Return the merged lines and a list of their kinds of conflict."""
    pieces, done = [], 0
    for region in group_regions(diff(base, ours, 0) + diff(base, theirs, 1)):
        start, end = region[0].start, max(hunk.end for hunk in region)
        pieces += base[done:start]
        done = end
        hunks_by_side = [[hunk for hunk in region if hunk.side == side] for side in (0, 1)]
        versions = [apply_hunks(base, start, end, hunks) for hunks in hunks_by_side if hunks]
        left, right = versions[0], versions[-1]
        if left == right:
            pieces += left
            continue
        prefix = common_prefix_length(left, right)
        suffix = common_prefix_length(left[prefix:][::-1], right[prefix:][::-1])
        pieces += left[:prefix]
        add_conflict(pieces, left[prefix : len(left) - suffix], right[prefix : len(right) - suffix])
        pieces += left[len(left) - suffix :]
    lines, kinds = [], []
    for piece in pieces + base[done:]:
        if isinstance(piece, Conflict):
            lines += ["<<<", *piece.ours, "===", *piece.theirs, ">>>"]
            kinds = ["content"]
        else:
            lines.append(piece)
    return lines, kinds


def directories_of(paths):
    return {path[:index] for path in paths for index, character in enumerate(path) if character == "/"}


def find_renames(base, tree):
    candidates = []
    for old in base.keys() - tree.keys():
        for new in tree.keys() - base.keys():
            shared = sum((Counter(base[old]) & Counter(tree[new])).values())
            similarity = Fraction(2 * shared, len(base[old]) + len(tree[new]) or 1)
            if similarity >= Fraction(1, 2):
                candidates.append((-similarity, basename(old) != basename(new), old, new))
    renames = {}
    for _, _, old, new in sorted(candidates):
        if old not in renames and new not in renames.values():
            renames[old] = new
    return renames


class Side:
    def __init__(self, base, tree):
        renames = find_renames(base, tree)
        self.tree = tree
        self.path_of = {path: path for path in base if path in tree} | renames
        self.added = tree.keys() - set(self.path_of.values())
        occupied = directories_of(tree)
        sizes = Counter(map(dirname, base))
        votes = Counter((dirname(old), dirname(new)) for old, new in renames.items())
        self.moves = {
            source: target
            for (source, target), count in votes.items()
            if source and source not in occupied and 2 * count > sizes[source]
        }


def merged_files(base, ours, theirs):
    """Yield each file's wanted path, lines and kinds of conflict."""
    for path in sorted(base):
        holders = [(side.path_of[path], side.tree) for side in (ours, theirs) if path in side.path_of]
        versions = [tree[location] for location, tree in holders]
        new_paths = [location for location, _ in holders if location != path]
        wanted = new_paths[0] if new_paths else path
        if len(versions) == 2:
            lines, kinds = merge_lines(base[path], *versions)
            yield wanted, lines, [*kinds, "rename"] if len(set(new_paths)) == 2 else kinds
        elif versions and (new_paths or versions[0] != base[path]):
            yield wanted, list(versions[0]), ["delete"]
    for path in sorted(ours.added | theirs.added):
        if path in ours.added and path in theirs.added:
            yield path, *merge_lines([], ours.tree[path], theirs.tree[path])
        else:
            side, other = (ours, theirs) if path in ours.added else (theirs, ours)
            directory = other.moves.get(dirname(path), dirname(path))
            yield join(directory, basename(path)), list(side.tree[path]), []


def solve(base, ours, theirs):
    merged = list(merged_files(base, Side(base, ours), Side(base, theirs)))
    directories = directories_of(wanted for wanted, _, _ in merged)
    files, conflicts = {}, []
    for wanted, lines, kinds in merged:
        path = wanted
        while path in files or path in directories:
            path += "~"
        files[path] = lines
        conflicts += [[path, kind] for kind in kinds]
        if path != wanted:
            conflicts.append([path, "path"])
    return {"files": files, "conflicts": sorted(conflicts)}
