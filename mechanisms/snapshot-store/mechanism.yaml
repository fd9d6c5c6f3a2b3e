# yaml-language-server: $schema=../mechanism.schema.json
title: Transactions in a multi-version store
category: Databases
contract: |
  A store maps keys (one or more letters a-z, in dictionary order) to integers, and starts as the object initial. Run the
  well-formed operations in order. Each is [session, kind, operands...], where session is an integer. Return {"results":
  each operation's result, null unless stated, "rows": the committed [key, value] pairs at the end, in key order}.

  "begin", level opens a transaction in the session, or gives "already open" if it has one. Any other operation in a
  session without one gives "not open". The level is "latest", "snapshot" or "serializable". A transaction sees the
  committed data with its own pending writes applied: at the level latest, the data as it is at each operation, and
  otherwise as it was at begin. It has at most one pending write for a key, which is absolute or relative.

  - "put", key, value and "delete", key make an absolute write, whether or not the key exists.
  - "add", key, amount changes an absolute pending write to its value (0 for a delete) plus amount, still absolute.
    Otherwise it adds amount to a relative write, which starts at 0. Applying a relative write, even one of 0, adds it to
    the key's value, or to 0 if the key is absent.
  - "get", key gives the value seen, or null. It reads the key, unless the key has an absolute pending write.
  - "insert", key, value gets the key. If that finds a value it gives "exists", and otherwise it puts this one.
  - "scan", low, high, limit gives the [key, value] pairs seen with low <= key < high, in key order. limit is null for all
    of them, n > 0 for the first n, or -n for the last n in reverse order. It reads every possible key of the range,
    present or not and whatever is pending; but if it gives n pairs, it reads none beyond the last that it gives.
  - "clear", low, high scans that range with no limit, deletes each key found, and gives their number.
  - "save", name adds a savepoint; names may repeat. "rollback", name restores the pending writes to what they were at the
    latest savepoint of that name, keeps it, and removes the later ones. What has been read stays read. "release", name
    removes that savepoint and the later ones, and keeps the writes. Both give "no savepoint" if there is none of the name.
  - "abort" closes the transaction.
  - "commit" closes it and gives its conflicts as a sorted list of keys. If that is empty, its pending writes are applied
    to the present committed data, and each of their keys counts as changed, even if its value, or its absence, is the
    same as before.

  A transaction at the level latest, or with no pending writes, has no conflicts. Otherwise a key is a conflict if a
  commit has changed it since the transaction's begin, and either it has an absolute pending write, or the level is
  serializable and it has been read.
relevance: Isolation faults need two transactions and a rare order, and show up later as lost updates that nobody can replay.
scope: A stipulated optimistic store in one thread, with no locks or durability.
source: Model-written.
checks: 10
examples:
  - label: the second writer loses
    args:
      - {a: 1}
      - [[1, begin, snapshot], [2, begin, latest], [2, put, a, 5], [2, commit], [1, get, a], [1, put, a, 2], [1, commit]]
    expected: {results: [null, null, null, [], 1, null, [a]], rows: [[a, 5]]}
faults:
  unread-counter:
    title: Reading a counter is not a read
    abstract: A serializable transaction can commit after acting on a counter that another has changed.
    root_cause: Any pending write is taken to answer a get, but a relative one depends on the committed value.
    failed_approach: Counting every get as a read adds conflicts when an absolute write that answered it is rolled back.
    repair: Count the get unless the pending write is absolute.
    broken:
      replace: &reading |
        write = self.writes.pending.get(key)
        if write is None or write.is_relative:
            self.read_keys.add(key)
      with: |
        if key not in self.writes.pending:
            self.read_keys.add(key)
    attempt:
      replace: *reading
      with: self.read_keys.add(key)
    examples:
      - label: a counter is raised and then read
        args:
          - {a: 1}
          - [[1, begin, serializable], [1, add, a, 1], [1, get, a], [2, begin, latest], [2, put, a, 5], [2, commit], [1, commit]]
      - label: a write is read and rolled back
        args:
          - {}
          - - [1, begin, serializable]
            - [1, put, b, 1]
            - [1, save, p]
            - [1, put, a, 1]
            - [1, get, a]
            - [1, rollback, p]
            - [2, begin, latest]
            - [2, put, a, 5]
            - [2, commit]
            - [1, commit]
  orphaned-index:
    title: A key that comes back is listed twice
    abstract: A key that is deleted and later written again can appear twice in a scan.
    root_cause: The vacuum removes a key's history but not its index entry, and the next write adds another.
    failed_approach: Checking the index before adding to it still lists the key twice while its new write is pending.
    repair: Remove the index entry with the history.
    broken: &keep-entry
      replace: self.index.remove(key)
      with: ''
    attempt:
      - *keep-entry
      - replace: 'if key not in self.versions:'
        with: 'if key not in self.index:'
    examples:
      - label: a deleted key is written again
        args:
          - {a: 1}
          - [[1, begin, latest], [1, delete, a], [1, commit], [1, begin, latest], [1, put, a, 2], [1, scan, a, d, null], [1, commit]]
  full-page:
    title: A scan that ends on its limit reads too far
    abstract: A serializable transaction can conflict over a key beyond the last one that its scan gave.
    root_cause: The limit is noticed only on reaching a further key, so the range is not narrowed when there is none.
    failed_approach: Narrowing every limited scan to its last row misses keys that would have filled a short page.
    repair: Narrow the range as soon as the limit is reached.
    broken: &late-limit
      replace: |
        value = self.visible(key)
        if value is not None:
            rows.append([key, value])
        if limit is not None and len(rows) == abs(limit):
            low, high = (key, high) if backwards else (low, key + "a")
            break
      with: |
        if limit is not None and len(rows) == abs(limit):
            low, high = (rows[-1][0], high) if backwards else (low, rows[-1][0] + "a")
            break
        value = self.visible(key)
        if value is not None:
            rows.append([key, value])
    attempt:
      - *late-limit
      - replace: self.read_ranges.add(low, high)
        with: |
          if limit is not None and rows:
              low, high = (rows[-1][0], high) if backwards else (low, rows[-1][0] + "a")
          self.read_ranges.add(low, high)
    examples:
      - label: a key is added beyond a full page
        args:
          - {a: 1}
          - - [1, begin, serializable]
            - [1, scan, a, d, 1]
            - [1, put, a, 2]
            - [2, begin, latest]
            - [2, put, c, 5]
            - [2, commit]
            - [1, commit]
  own-key-twice:
    title: A scan lists a transaction's own key twice
    abstract: A pending key that the transaction cannot see in the committed data can appear twice in its scans.
    root_cause: >
      A pending key is added to the index's keys if it has no value at the start, but the index also holds keys that
      were created later or whose deletion is still kept.
    failed_approach: Asking for the present value instead still doubles a deleted key that an older snapshot keeps.
    repair: Add only the pending keys that the index lacks.
    broken:
      replace: &unindexed key < high and key not in self.store.versions]
      with: key < high and self.store.read(key, self.start) is None]
    attempt:
      replace: *unindexed
      with: key < high and self.store.read(key, self.store.clock) is None]
    examples:
      - label: a key is written again while an old snapshot is open
        args:
          - {a: 1}
          - - [1, begin, snapshot]
            - [2, begin, latest]
            - [2, delete, a]
            - [2, commit]
            - [2, begin, latest]
            - [2, put, a, 2]
            - [2, scan, a, d, null]
      - label: another transaction creates a pending key
        args:
          - {}
          - [[1, begin, snapshot], [1, put, a, 1], [2, begin, latest], [2, put, a, 2], [2, commit], [1, scan, a, d, null]]
  unmoved-change:
    title: A second change of a key is overlooked
    abstract: While an older transaction is open, a newer one can commit over a key that another has changed.
    root_cause: >
      Changes are read from the newest back to the first old one, but a key that changes again keeps its earlier place
      in the dictionary.
    failed_approach: Moving a key only when its value differs leaves a write of the same value behind.
    repair: Move a key to the end whenever it changes.
    broken:
      replace: self.changes.pop(key, None)
      with: ''
    attempt:
      replace: self.changes.pop(key, None)
      with: |
        if value != self.read(key, self.clock - 1):
            self.changes.pop(key, None)
    examples:
      - label: a key changes before and after a transaction begins
        args:
          - {}
          - - [3, begin, snapshot]
            - [2, begin, latest]
            - [2, put, a, 1]
            - [2, put, b, 1]
            - [2, commit]
            - [1, begin, snapshot]
            - [2, begin, latest]
            - [2, put, a, 2]
            - [2, commit]
            - [1, put, a, 3]
            - [1, commit]
  inverted-range:
    title: A scan of nothing causes conflicts
    abstract: After a scan whose low is above its high, a serializable transaction can get the wrong conflicts.
    root_cause: The bounds of an empty range are inserted as they come, which leaves the list of bounds out of order.
    failed_approach: Putting the two bounds in order marks keys as read that the scan never covered.
    repair: Record nothing for an empty range.
    broken:
      replace: &empty |
        if low >= high:
            return
      with: ''
    attempt:
      replace: *empty
      with: low, high = sorted([low, high])
    examples:
      - label: an empty scan starts inside a range that was read
        args:
          - {}
          - - [1, begin, serializable]
            - [1, scan, b, d, null]
            - [1, scan, c, a, null]
            - [1, put, z, 1]
            - [2, begin, latest]
            - [2, put, e, 5]
            - [2, commit]
            - [1, commit]
  newest-undo:
    title: A rollback restores a write that came after its savepoint
    abstract: After several savepoints are released at once, rolling back to an earlier one can keep a later write.
    root_cause: The released undo records are merged so that the newest for a key wins, and not the oldest.
    failed_approach: Keeping only the first released savepoint's records loses keys that were written after the others.
    repair: Keep the oldest record of each key.
    broken:
      replace: &released for mark in reversed(self.savepoints[depth:])
      with: for mark in self.savepoints[depth:]
    attempt:
      replace: *released
      with: for mark in self.savepoints[depth:depth + 1]
    examples:
      - label: a key is written only after the innermost savepoint
        args:
          - {}
          - - [1, begin, latest]
            - [1, save, p]
            - [1, save, q]
            - [1, save, r]
            - [1, put, a, 1]
            - [1, release, q]
            - [1, rollback, p]
            - [1, get, a]
  hollow-writes:
    title: A transaction that undid all its writes still conflicts
    abstract: A serializable transaction with nothing left to write can fail to commit.
    root_cause: A rollback leaves an empty entry for each write that it removes, so the set of writes is not empty.
    failed_approach: Exempting transactions with no absolute write also exempts those that only add.
    repair: Remove the entries of writes that are undone.
    broken:
      - &keep-entries
        replace: 'self.pending = {key: write for key, write in self.pending.items() if write}'
        with: ''
      - &skip-entries
        replace: 'for key, write in writes.items():'
        with: |
          for key, write in writes.items():
              if write is None:
                  continue
      - &guard
        replace: if not write.is_relative}
        with: if write and not write.is_relative}
    attempt:
      - *keep-entries
      - *skip-entries
      - *guard
      - replace: return sorted(changed & overwritten | stale)
        with: return sorted(changed & overwritten | stale) if overwritten else []
  missed-conflicts:
    combine: [full-page, unmoved-change, inverted-range, hollow-writes]
  partial-undo:
    combine: [newest-undo, hollow-writes, unmoved-change, inverted-range]
  scans-and-deletes:
    combine: [own-key-twice, inverted-range, unmoved-change, newest-undo]
