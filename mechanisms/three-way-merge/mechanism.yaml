# yaml-language-server: $schema=../mechanism.schema.json
title: Merging two branches of a file tree
category: Version control
contract: |
  base, ours and theirs are trees: objects from a path to a list of up to 40 lines of text. A path is names of a-z, 0-9,
  ".", "_" and "-" (but not "." or "..") joined by "/". Within a tree, no file's path is a directory of another's, at any
  depth. Paths sort by character code. Merge the sides ours and theirs, and return {"files": the merged tree,
  "conflicts": the sorted list of [final path, kind]}.

  Diff. Walk the base's lines and a side's from their starts. If the next lines are equal, keep that line. Otherwise skip
  the base's line if that leaves a common subsequence at least as long as skipping the side's would, and else the side's.
  When either ends, skip the rest of the other. Each maximal run of skips is a hunk, which replaces the base's lines from
  index start up to but not including end (perhaps none) with the side's skipped lines.

  Merging lines. Hunks that overlap or touch (each starts no later than the other ends) are in one region, transitively.
  Lines outside regions are kept. A side's version of a region is the base's lines there with its hunks applied. If only
  one side has hunks there, or the versions are equal, that version is taken. Otherwise the versions' longest common
  prefix, and then the longest common suffix of what remains, are taken as ordinary lines around a conflict between the
  rest. After that, conflicts with at most 2 ordinary lines between them are joined into one, which has those lines on
  both sides. A conflict is written as the line "<<<", our lines, "===", their lines, ">>>", and a file with any has one
  conflict of kind "content".

  Renames are found for each side, among pairs of a path only in base and a path only in that side. Their similarity is
  twice the number of shared lines (in any order; a repeated line counts as often as both have it) over the sum of their
  lengths, or 0 if both are empty. Pairs of at least 1/2 are taken by highest similarity, then those whose last names are
  equal first, then by old path, then by new path, passing over a pair of which either path is already used. The side has
  deleted the other paths that are only in base, and added the other paths that are only in it.

  A side has moved a directory D, other than the root, to E (which may be the root) if it has no file under D at any
  depth, and it renamed more than half of the files that base has directly in D to paths directly in E.

  The merged files are, in this order:
  1. For each base file, by its path in base. If both sides have it, renamed or not, its lines are merged, and it wants
     its new path if it was renamed, else its old one. If the sides renamed it differently, it wants ours and has a
     "rename" conflict. If one side deleted it and the other renamed or changed it, it is as that side has it, with a
     "delete" conflict. Otherwise it is gone.
  2. For each added path, in order. If both sides added it, their lines are merged over an empty base and it wants that
     path. Otherwise it has its side's lines and wants its path, or the same last name in E if it is directly in a
     directory that the other side has moved to E.

  In that order, each file gets the path that it wants, with "~" appended for as long as that is an earlier file's final
  path or a directory, at any depth, of a path that any merged file wants. If any is appended, it has a "path" conflict.
relevance: A merge that is wrong but reports no conflict loses someone's work without anybody looking at it.
scope: A stipulated merge with one base, and no file modes, copies or binary files.
source: Model-written.
checks: 10
examples:
  - label: an edit follows a rename
    args: [{m: [a, b, c, d]}, {d/n: [a, b, c, e]}, {m: [f, b, c, d]}]
    expected: {files: {d/n: [f, b, c, e]}, conflicts: []}
faults:
  enclosed-hunk:
    title: A long change is merged twice
    abstract: When one side's change spans several of the other's, lines appear after the conflict that belong in it.
    root_cause: A hunk is compared with the region's latest hunk, which may end before an earlier one does.
    failed_approach: Comparing with the first and the latest hunk misses a long one between them.
    repair: Compare with the furthest end of any hunk in the region.
    broken:
      replace: &reach max(member.end for member in groups[-1])
      with: groups[-1][-1].end
    attempt:
      replace: *reach
      with: max(groups[-1][0].end, groups[-1][-1].end)
    examples:
      - label: one deletion spans three edits
        args: [{m: [a, b, c, d, e, f]}, {m: [a]}, {m: [g, b, h, d, i, f]}]
  dotted-sibling:
    title: A directory goes unnoticed
    abstract: Beside certain other names, a file can be left at a path that is also a directory.
    root_cause: Only the next path in sorted order is examined, and "." and "-" sort before "/".
    failed_approach: Examining the next two paths fails when two such names come between.
    repair: Search the sorted paths for the name with its slash.
    broken:
      replace: bisect_right(ordered_paths, path + "/")
      with: bisect_right(ordered_paths, path)
    attempt:
      replace: |
        index = bisect_right(ordered_paths, path + "/")
        return index < len(ordered_paths) and ordered_paths[index].startswith(path + "/")
      with: |
        index = bisect_right(ordered_paths, path)
        return any(other.startswith(path + "/") for other in ordered_paths[index:index + 2])
    examples:
      - label: a file meets a directory among similar names
        args: [{}, {e: [a], e.c: [b]}, {e/m: [c], e.h: [d]}]
  overlapping-ends:
    title: A conflict repeats or loses a line
    abstract: When one version of a region is the other with a line repeated, the conflict has the wrong lines.
    root_cause: The common suffix is measured on the whole versions, so it can claim lines of the common prefix.
    failed_approach: Limiting the suffix to what is left of our version does nothing when theirs is the shorter.
    repair: Measure the suffix on what the prefix leaves.
    broken:
      - replace: &ends |
          head = common_prefix(ours, theirs)
          self.keep(ours[:head])
          ours, theirs = ours[head:], theirs[head:]
          tail = common_suffix(ours, theirs)
          left, right = ours[:len(ours) - tail], theirs[:len(theirs) - tail]
        with: |
          head, tail = common_prefix(ours, theirs), common_suffix(ours, theirs)
          self.keep(ours[:head])
          left, right = ours[head:len(ours) - tail], theirs[head:len(theirs) - tail]
    attempt:
      replace: *ends
      with: |
        head = common_prefix(ours, theirs)
        tail = min(common_suffix(ours, theirs), len(ours) - head)
        self.keep(ours[:head])
        left, right = ours[head:len(ours) - tail], theirs[head:len(theirs) - tail]
    examples:
      - label: one side adds a line twice
        args: [{m: [a]}, {m: [a, b, b]}, {m: [a, b]}]
  vanished-directory:
    title: A file makes way for a directory that is not there
    abstract: A file can get a path conflict with a directory that the merge has emptied, or none with a new one.
    root_cause: Directories are taken from the two sides' trees, and not from the paths that the merged files want.
    failed_approach: Leaving out the base's paths overlooks a directory that a changed file keeps alive.
    repair: Take the directories from the wanted paths.
    broken:
      replace: &wanted sorted(file.path for file in files)
      with: sorted(sides[0].paths + sides[1].paths)
    attempt:
      replace: *wanted
      with: sorted(path for path in sides[0].paths + sides[1].paths if path not in base)
    examples:
      - label: a file replaces a directory
        args: [{e/m: [a]}, {e: [b]}, {e/m: [a]}]
      - label: a file replaces a directory that the other side changed
        args: [{e/m: [a]}, {e: [b]}, {e/m: [c]}]
  filtered-side:
    title: A change lands on the wrong copy of a repeated line
    abstract: Where lines repeat, a merge can report a conflict between separate changes, or miss a real one.
    root_cause: >
      Lines that only the side has are left out of the walk. That keeps the subsequence's length, but at such a line the
      walk would have skipped the base's spare lines first.
    failed_approach: Leaving out the common suffix instead also pairs lines that the walk would not.
    repair: Leave out only lines that the base alone has.
    broken:
      replace: |
        old_at = shared_positions(old, new)
        pairs = walk([old[i] for i in old_at], new)
        kept = [(old_at[i], j) for i, j in pairs]
      with: |
        old_at, new_at = shared_positions(old, new), shared_positions(new, old)
        pairs = walk([old[i] for i in old_at], [new[j] for j in new_at])
        kept = [(old_at[i], new_at[j]) for i, j in pairs]
    attempt:
      replace: old_at = shared_positions(old, new)
      with: |
        tail = common_suffix(old, new)
        old, new = old[:len(old) - tail], new[:len(new) - tail]
        old_at = shared_positions(old, new)
    examples:
      - label: a side ends in a repeated line
        args: [{m: [a, b]}, {m: [c, b, b]}, {m: [a, b, d]}]
  borrowed-score:
    title: One side's rename is judged by the other's file
    abstract: When both sides have a new file at one path, a rename can be invented or missed.
    root_cause: Similarities are cached by the two paths, in a cache that serves both sides.
    failed_approach: Adding the new file's length to the key still confuses files that are equally long.
    repair: Key the cache by the new file's lines, or keep one for each side.
    broken:
      replace: old, tuple(tree[new])
      with: old, new
    attempt:
      replace: old, tuple(tree[new])
      with: old, new, len(tree[new])
    examples:
      - label: one side renames to a path that the other adds
        args: [{m: [a, b]}, {n: [a, b]}, {n: [c]}]
  split-directory:
    title: A new file follows a directory that did not move
    abstract: An added file can be moved into a directory that only a few of its neighbours went to.
    root_cause: In sorted order a subdirectory's paths can come between a directory's files, whose parts then vote apart.
    failed_approach: Sorting by depth alone groups a directory's files only if the base lists them together.
    repair: Sort the paths by their directory before grouping them.
    broken:
      replace: sorted(base, key=split)
      with: sorted(base)
    attempt:
      replace: sorted(base, key=split)
      with: 'sorted(base, key=lambda path: path.count("/"))'
    examples:
      - label: the base lists a directory's files apart
        args: [{d/m: [a], n: [b], e/n: [f], d/z: [c]}, {e/m: [a]}, {d/m: [a], d/z: [c], d/o: [e]}]
  directory-order:
    title: The wrong added file keeps a contested path
    abstract: When a moved directory sends a new file to another new file's path, the wrong one can get the suffix.
    root_cause: Added files are ordered by directory and then name, which is not the order of their paths.
    failed_approach: Comparing paths name by name still differs where "." or "-" meets "/".
    repair: Sort the whole paths as text.
    broken:
      - replace: 'def merge_added(path, ours, theirs):'
        with: |
          def merge_added(directory, name, ours, theirs):
              path = joined(directory, name)
      - replace: other.relocated(*split(path))
        with: other.relocated(directory, name)
      - replace: files += [merge_added(path, *sides) for path in sorted(sides[0].added | sides[1].added)]
        with: |
          added = {split(path) for side in sides for path in side.added}
          files += [merge_added(directory, name, *sides) for directory, name in sorted(added)]
    attempt:
      replace: sorted(sides[0].added | sides[1].added)
      with: 'sorted(sides[0].added | sides[1].added, key=lambda path: path.split("/"))'
    examples:
      - label: a directory moves to one with a longer name
        args: [{d/m: [a]}, {d.c/m: [a], d.c/o: [b]}, {d/m: [a], d/o: [c]}]
  repeats-and-names:
    combine: [borrowed-score, filtered-side, directory-order, dotted-sibling]
  moved-directories:
    combine: [dotted-sibling, split-directory, directory-order, filtered-side]
  long-changes:
    combine: [filtered-side, borrowed-score, split-directory, directory-order]
