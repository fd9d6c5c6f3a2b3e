# yaml-language-server: $schema=../mechanism.schema.json
title: A file system with links and directory quotas
category: File systems
contract: |
  A file system starts as an empty root, which is the current directory. Run up to 60 well-formed operations in order.
  Return {"results": each operation's result, null unless stated, "usage": an object from the absolute path of every
  directory at the end, such as "/" and "/a/b", to its usage}. An operation that fails gives the code of the first
  failure, in the order stated, and changes nothing.

  A directory maps names to files, directories and symlinks. A file has a size, and may have several names. A directory's
  usage is the total size of the distinct files that have a name anywhere under it; symlinks are not followed and take no
  room. Last of all its checks, an operation fails with "EDQUOT" if it would leave any directory's usage both above that
  directory's quota, if it has one, and higher than it was.

  A path is "/", or parts joined by "/" with an optional "/" in front. A part is a name of letters a-z, "." or "..". It is
  looked up from the root if it starts with "/", and otherwise from the current directory, a part at a time. "." is the
  directory reached so far, and ".." the one that now contains it, or the root for the root. A symlink is followed by
  looking up and following its target from the directory that contains the symlink. Every part but the last is followed,
  and fails with "ENOENT" if that finds nothing and "ENOTDIR" if it finds a file. Looking up one of an operation's paths
  may follow 4 symlinks in all; a fifth fails with "ELOOP".

  To follow a path is to look it up and follow its last part too. To take its entry is to look it up without following
  the last part, and then fail with "EINVAL" if the path is "/" or that part is "." or "..".

  - ["mkdir", path] and ["symlink", target, path] take the entry, fail with "EEXIST" if it exists, and create it. The
    target is any path, and is stored as text.
  - ["write", path, size] follows the path, fails with "EISDIR" for a directory, and sets the file's size (0 or more). If
    only the last name reached is missing, also at the end of symlinks, the file is created there.
  - ["link", old, new] follows old, and fails with "ENOENT" if it is missing or "EISDIR" for a directory. It then takes
    the entry of new, fails with "EEXIST" if it exists, and makes it another name of the file.
  - ["remove", path] takes the entry and removes it. It fails with "ENOENT" if it is missing, "ENOTEMPTY" for a directory
    with entries, and "EBUSY" for the current directory.
  - ["rename", old, new] takes the entry of old, fails with "ENOENT" if it is missing, and takes the entry of new. If both
    name the same file, directory or symlink, it succeeds and does nothing. It fails with "EINVAL" if new would be inside
    old, at any depth. If new exists, it fails with "ENOTDIR" if only old is a directory, with "EISDIR" if only new is,
    and then as removing new would. Otherwise old moves to new, replacing it. A directory that moves keeps its quota, and
    stays current if it was.
  - ["stat", path] follows the path and fails with "ENOENT" if it is missing. It gives a directory's names, sorted, or a
    file's {"size": its size, "names": how many it has}.
  - ["chdir", path] and ["quota", path, size] follow the path, and fail with "ENOENT" if it is missing or "ENOTDIR" for a
    file. They make it the current directory, or set its quota, which may be below its usage.
relevance: Links and renames let one file be in several places, which is where accounting drifts and limits are evaded.
scope: A stipulated file system that stores only sizes, with no permissions or open files. It is not POSIX.
source: Model-written.
checks: 10
examples:
  - label: a file with two names counts once
    args: [[[mkdir, a], [quota, a, 3], [write, a/f, 3], [link, a/f, a/g], [write, a/h, 1], [stat, a/g]]]
    expected: {results: [null, null, null, null, EDQUOT, {size: 3, names: 2}], usage: {/: 3, /a: 3}}
faults:
  shared-tally:
    title: Directories share one tally of files
    abstract: After a directory has moved into an empty one, usage can be counted twice or in the wrong place.
    root_cause: An empty directory takes over the arriving directory's own tally, and later changes alter both.
    failed_approach: Taking it over only in the new parent itself still shares it between those two.
    repair: Add the counts to the directory's own tally.
    broken:
      - replace: &tally |
          for directory in self.lineage():
              directory.below += files_of(node)
        with: |
          arriving = files_of(node)
          for directory in self.lineage():
              directory.below = directory.below + arriving if directory.below else arriving
    attempt:
      replace: *tally
      with: |
        arriving = files_of(node)
        for directory in self.lineage():
            directory.below = arriving if directory is self and not self.below else directory.below + arriving
    examples:
      - label: a file is removed from a moved directory
        args: [[[mkdir, a], [mkdir, b], [write, b/f, 2], [link, b/f, b/g], [rename, b, a/b], [remove, a/b/f]]]
  twin-names:
    title: Renaming a file onto its own other name removes one
    abstract: A rename between two names of one file leaves only one of them.
    root_cause: A rename is skipped only when both paths lead to the same entry, not to the same file.
    failed_approach: Recognising the same file within one directory misses its names in others.
    repair: Compare what the two entries name.
    broken:
      replace: 'if replaced is node:'
      with: 'if (new_home, new_name) == (old_home, old_name):'
    attempt:
      replace: 'if replaced is node:'
      with: 'if new_home is old_home and replaced is node:'
    examples:
      - label: two names in one directory
        args: [[[write, f, 1], [link, f, g], [rename, f, g], [stat, g]]]
  last-name-assumed:
    title: Replacing one name frees a whole file
    abstract: A rename onto an existing file can take a directory over its quota.
    root_cause: The replaced file is left out of the new usage even when it has another name under that directory.
    failed_approach: Freeing it only if it has no other name anywhere refuses renames when that name is elsewhere.
    repair: Free the file if the replaced name is its only one under the directory.
    broken:
      replace: total_size(file for file in files_of(replaced) if self.below[file] == 1)
      with: total_size(files_of(replaced) & self.below)
    attempt:
      replace: self.below[file] == 1
      with: len(file.homes) == 1
    examples:
      - label: the replaced file has another name inside
        args: [[[mkdir, a], [quota, a, 3], [write, a/f, 2], [link, a/f, a/g], [write, f, 2], [rename, f, a/f]]]
      - label: the replaced file has another name outside
        args: [[[mkdir, a], [quota, a, 3], [write, a/f, 2], [link, a/f, g], [write, f, 2], [rename, f, a/f]]]
  surplus-names:
    title: A move is charged for a file that is already there
    abstract: Moving a directory can fail on a quota although it brings no new file.
    root_cause: Subtracting tallies keeps a file that has more names in the moving directory than in its destination.
    failed_approach: Leaving out files with several names in the moving directory lets new ones in for nothing.
    repair: Compare the files themselves, and not their numbers of names.
    broken:
      replace: &gained files_of(arriving).keys() - self.below.keys()
      with: files_of(arriving) - self.below
    attempt:
      replace: *gained
      with: file for file in files_of(arriving) - self.below if files_of(arriving)[file] == 1
    examples:
      - label: a new file with two names arrives
        args: [[[mkdir, a], [mkdir, b], [quota, b, 1], [write, a/f, 2], [link, a/f, a/g], [rename, a, b/a]]]
  stale-lineage:
    title: A directory that moves twice charges its former ancestors
    abstract: After a second move, files deep inside a directory can count towards the place that it left.
    root_cause: >
      Forgetting stops at a directory with no cached ancestors, but one below it can cache its own without filling in
      those above.
    failed_approach: Filling in the parent's too leaves the same gap one level further up.
    repair: Build each list from the parent's cached one, or forget the whole subtree.
    broken:
      replace: &chain self.chain = [self] + (self.parent.lineage() if self.parent else [])
      with: |
        self.chain = [self]
        while self.chain[-1].parent:
            self.chain.append(self.chain[-1].parent)
    attempt:
      replace: *chain
      with: |
        self.chain = [self]
        while self.chain[-1].parent:
            self.chain.append(self.chain[-1].parent)
        if self.parent:
            self.parent.chain = self.chain[1:]
    examples:
      - label: a deep directory is used between two moves
        args:
          - - [mkdir, a]
            - [mkdir, a/c]
            - [mkdir, a/c/d]
            - [mkdir, b]
            - [rename, a, b/a]
            - [write, b/a/c/d/f, 1]
            - [rename, b/a, a]
            - [write, a/c/d/g, 1]
  replaced-route:
    title: A path leads through a symlink that is gone
    abstract: After a file has replaced a symlink, other symlinks that went through it can still reach the directory.
    root_cause: A rename clears the cached routes according to what moves, and not what it replaces.
    failed_approach: Dropping the routes whose target is the replaced name misses those that only pass through it.
    repair: Clear the routes when a symlink is replaced too.
    broken:
      replace: self.reroute(replaced)
      with: ''
    attempt:
      replace: self.reroute(replaced)
      with: self.routes.pop((new_home, new_name), None)
    examples:
      - label: a file replaces the second symlink of a chain
        args: [[[symlink, ., s], [symlink, s, t], [stat, t], [write, f, 1], [rename, f, s], [stat, t]]]
  inherited-cost:
    title: A short chain of symlinks is taken for a loop
    abstract: A path can fail with ELOOP within the limit, depending on which paths were looked up before.
    root_cause: A cached route's cost includes the symlinks that its first lookup had followed before reaching it.
    failed_approach: Charging nothing for a cached route lets long chains through.
    repair: Record only the symlinks followed while resolving the target.
    broken:
      - &no-before
        replace: before = self.follows
        with: ''
      - replace: found, self.follows - before
        with: found, self.follows - 1
    attempt:
      - *no-before
      - replace: found, self.follows - before
        with: found, 0
    examples:
      - label: a symlink is first met late in a path
        args: [[[symlink, ., s], [symlink, /, t], [stat, s/s/t], [stat, t/t]]]
  forgotten-home:
    title: A second name gets round a quota
    abstract: A directory can go over its quota when a file grows, once one of the file's two names in it has gone.
    root_cause: A file's directories are kept as a set, so removing one name forgets a directory that has another.
    failed_approach: Never forgetting a directory goes on charging it for files that have left.
    repair: Keep one entry for each name.
    broken:
      - &homes
        replace: self.homes = 0, []
        with: self.homes = 0, set()
      - &add-home
        replace: node.homes.append(self)
        with: node.homes.add(self)
      - replace: node.homes.remove(self)
        with: node.homes.discard(self)
    attempt:
      - *homes
      - *add-home
      - replace: |
          if isinstance(node, File):
              node.homes.remove(self)
        with: ''
    examples:
      - label: a file leaves a quota and grows
        args: [[[mkdir, a], [quota, a, 3], [write, a/f, 2], [rename, a/f, f], [write, f, 9]]]
  moves-and-links:
    combine: [forgotten-home, surplus-names, stale-lineage, replaced-route]
  drifting-usage:
    combine: [last-name-assumed, stale-lineage, surplus-names, inherited-cost]
  evaded-limits:
    combine: [inherited-cost, replaced-route, forgotten-home, stale-lineage]
