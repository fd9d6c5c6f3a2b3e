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
  former-parent:
    title: A moved directory stays tied to its old place
    abstract: After a directory has moved, what is done inside it can be charged to, or lead to, the wrong directory.
    root_cause: A directory's parent is set when it is made and never again.
    failed_approach: Updating the parent only of a directory with entries leaves an empty one behind.
    repair: Set the parent whenever a directory is attached.
    broken:
      replace: &adopt |
        if isinstance(node, Directory):
            node.parent = self
      with: ''
    attempt:
      replace: *adopt
      with: |
        if isinstance(node, Directory) and node.entries:
            node.parent = self
    examples:
      - label: a file is written in a moved directory
        args: [[[mkdir, a], [mkdir, b], [rename, b, a/b], [write, a/b/f, 2]]]
  other-names:
    title: A second name gets round a quota
    abstract: A directory can go over its quota when one of its files grows.
    root_cause: A write is checked only against the directories above the name that was used.
    failed_approach: Adding the directories that hold the file directly misses quotas further up.
    repair: Check every directory that has the file anywhere under it.
    broken:
      replace: &charged |
        charged = home.lineage() + [other for _, other in self.root.descendants("") if file in other.below]
        for directory in charged:
      with: 'for directory in home.lineage():'
    attempt:
      replace: if file in other.below]
      with: if file in other.entries.values()]
    examples:
      - label: a file grows through a name outside the quota
        args: [[[mkdir, a], [mkdir, a/c], [quota, a, 3], [write, f, 1], [link, f, a/c/f], [write, f, 5]]]
  last-name-assumed:
    title: Replacing one name frees a whole file
    abstract: A rename onto an existing file can take a directory over its quota.
    root_cause: The replaced file is left out of the new usage even when it has another name under that directory.
    failed_approach: Freeing it only if it has no other name anywhere refuses renames when that name is elsewhere.
    repair: Take away one name, and count the file if any remains under the directory.
    broken:
      replace: &remaining |
        remaining = directory.below - files_of(replaced)
        require(directory.permits(total_size(remaining + files_of(node))), "EDQUOT")
      with: |
        remaining = directory.below.keys() - files_of(replaced).keys()
        require(directory.permits(total_size(remaining | files_of(node).keys())), "EDQUOT")
    attempt:
      replace: *remaining
      with: |
        remaining = {file for file in directory.below if file is not replaced or self.root.below[file] > 1}
        require(directory.permits(total_size(remaining | files_of(node).keys())), "EDQUOT")
    examples:
      - label: the replaced file has another name inside
        args: [[[mkdir, a], [quota, a, 3], [write, a/f, 2], [link, a/f, a/g], [write, f, 2], [rename, f, a/f]]]
      - label: the replaced file has another name outside
        args: [[[mkdir, a], [quota, a, 3], [write, a/f, 2], [link, a/f, g], [write, f, 2], [rename, f, a/f]]]
  nested-follows:
    title: A long chain of symlinks is let through
    abstract: A path can follow more symlinks than the limit allows.
    root_cause: The count is taken back after each symlink, so it limits their nesting and not their total.
    failed_approach: Keeping the count for the symlinks before a last part still forgets those at the end of a target.
    repair: Keep one count for the whole lookup.
    broken: &give-back
      replace: return self.locate(directory, node.target, True)
      with: |
        found = self.locate(directory, node.target, True)
        self.follows -= 1
        return found
    attempt:
      - *give-back
      - replace: _, _, directory = self.step(directory, name, True)
        with: |
          is_symlink = isinstance(directory.entries.get(name), Symlink)
          _, _, directory = self.step(directory, name, True)
          self.follows += is_symlink
    examples:
      - label: five symlinks in each of two paths
        args: [[[symlink, ., s], [symlink, s, t], [stat, s/s/s/s/s], [stat, t/t/s]]]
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
  lingering-file:
    title: A removed file still takes up room
    abstract: A directory's usage can stay as it was after a file has left it.
    root_cause: Subtracting from a tally leaves the file in it with a count of 0, and usage adds up every file there.
    failed_approach: Leaving such files out of the usage still charges the directory when they grow.
    repair: Drop a file from a tally when its count reaches 0.
    broken: &subtract
      replace: directory.below -= files_of(node)
      with: directory.below.subtract(files_of(node))
    attempt:
      - *subtract
      - replace: return total_size(self.below)
        with: return total_size(+self.below)
    examples:
      - label: a file leaves a quota and grows
        args: [[[mkdir, a], [quota, a, 3], [write, a/f, 2], [rename, a/f, f], [write, f, 9]]]
  moves-and-links:
    combine: [twin-names, shared-tally, other-names, last-name-assumed]
  drifting-usage:
    combine: [lingering-file, former-parent, last-name-assumed, nested-follows]
  evaded-limits:
    combine: [former-parent, other-names, nested-follows, last-name-assumed]
