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
  trimmed-suffix:
    title: A change lands on the wrong copy of a repeated line
    abstract: Where lines repeat, a merge can report a conflict between separate changes, or miss a real one.
    root_cause: The diff sets the common suffix aside first, which pairs lines that the walk would have paired earlier.
    failed_approach: Setting only one last line aside changes the pairing in the same way.
    repair: Set only the common prefix aside.
    broken:
      replace: &trim table = subsequence_table(old, new)
      with: |
        shared = common_suffix(old, new)
        old, new = old[:len(old) - shared], new[:len(new) - shared]
        table = subsequence_table(old, new)
    attempt:
      replace: *trim
      with: |
        shared = min(1, common_suffix(old, new))
        old, new = old[:len(old) - shared], new[:len(new) - shared]
        table = subsequence_table(old, new)
    examples:
      - label: a side ends in a repeated line
        args: [{m: [a, b]}, {m: [c, b, b]}, {m: [a, b, d]}]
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
  identical-first:
    title: A rename goes to the wrong twin
    abstract: When two new files are equally like an old one, the other side's edits can end up in the wrong one.
    root_cause: Identical files are ranked ahead of all others, but a file with its lines reordered is just as similar.
    failed_approach: Preferring an identical file only after the last name still overrides the order of the paths.
    repair: Rank every pair by similarity, last name and paths alone.
    broken:
      - replace: &rank |
          score = similarity(base[old], tree[new])
          if 2 * score >= 1:
              ranking.append((-score, filename(old) != filename(new), old, new))
        with: |
          score = similarity(base[old], tree[new])
          if 2 * score >= 1:
              pairs = exact if base[old] == tree[new] else inexact
              pairs.append((-score, filename(old) != filename(new), old, new))
      - replace: renames, ranking = {}, []
        with: renames, exact, inexact = {}, [], []
      - replace: in sorted(ranking)
        with: in sorted(exact) + sorted(inexact)
    attempt:
      replace: filename(old) != filename(new), old
      with: (filename(old) != filename(new), base[old] != tree[new]), old
    examples:
      - label: a reordered copy sorts before an identical one
        args: [{m: [a, b]}, {d/m: [b, a], e/m: [a, b]}, {m: [a, b, c]}]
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
  votes-of-renames:
    title: A new file follows a directory that was mostly deleted
    abstract: An added file can be moved into a directory that only a few of its neighbours went to.
    root_cause: The majority is taken among a directory's renamed files, so its deleted ones do not count.
    failed_approach: Counting every base file under the directory brings in those of its subdirectories.
    repair: Count the files that the base has directly in the directory.
    broken:
      replace: &population Counter(parent(path) for path in base)
      with: Counter(parent(path) for path in self.renames)
    attempt:
      replace: *population
      with: Counter(path[:at] for path in base for at in range(len(path)) if path[at] == "/")
    examples:
      - label: one file is renamed and one deleted
        args: [{d/m: [a], d/n: [b]}, {e/m: [a]}, {d/m: [a], d/n: [b], d/o: [c]}]
      - label: a subdirectory is deleted
        args: [{d/m: [a], d/s/m: [b]}, {e/m: [a]}, {d/m: [a], d/s/m: [b], d/o: [c]}]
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
  repeats-and-names:
    combine: [overlapping-ends, trimmed-suffix, identical-first, dotted-sibling]
  moved-directories:
    combine: [votes-of-renames, dotted-sibling, vanished-directory, trimmed-suffix]
  long-changes:
    combine: [enclosed-hunk, trimmed-suffix, identical-first, vanished-directory]
