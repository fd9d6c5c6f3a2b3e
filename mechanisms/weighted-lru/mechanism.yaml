# yaml-language-server: $schema=../mechanism.schema.json
title: An LRU cache with sized entries
category: Caches
contract: >
  A cache starts empty and runs operations in order. Keys are any text, and capacity is a whole number, 0 or more.
  ["get", key] reads the entry's size, or null if there is none, and makes an entry that it finds the most recently
  used. ["put", key, size], with a whole size of 0 or more, first discards any entry under key. If size exceeds
  capacity, nothing more happens. Otherwise the entry is stored as the most recently used, and the least recently used
  entries, those of size 0 too, are evicted one by one while the sizes add up to more than capacity. Return an object
  with three lists: reads (the result of each get), evicted (the keys evicted, in order; discarding is not eviction)
  and keys (those left, least recently used first).
relevance: >
  A cache that miscounts or misorders its entries serves stale data, overruns its memory or throws away what is hot.
scope: A stipulated single-threaded cache that stores only sizes.
source: Model-written.
checks: 10
examples:
  - label: a read saves an entry from eviction
    args: [5, [[put, a, 2], [put, b, 2], [get, a], [put, c, 3]]]
    expected: {reads: [2], evicted: [b], keys: [a, c]}
  - label: an oversized put discards the old entry
    args: [4, [[put, a, 1], [put, a, 5], [get, a]]]
    expected: {reads: [null], evicted: [], keys: []}
faults:
  read-recency:
    title: Reads do not count as use
    abstract: An entry that has just been read can be the first to be evicted.
    root_cause: A get returns the size and leaves the order alone, so entries leave in the order they were stored.
    failed_approach: The added refresh depends on the size being truthy, so entries of size 0 are never refreshed.
    repair: Move an entry to the recent end whenever its key is present.
    broken:
      replace: |-
        if key in self.sizes:
                    self.sizes.move_to_end(key)
                return
      with: return
    attempt:
      replace: 'if key in self.sizes:'
      with: 'if self.sizes.get(key):'
  overwrite-size:
    title: A replaced entry still takes up room
    abstract: After a key is overwritten, entries are evicted although they fit, and a put can even raise KeyError.
    root_cause: The old entry is removed without taking its size off the running total.
    failed_approach: >
      The old size is now subtracted but the entry is no longer removed, so it keeps its place in the order and
      outlives an oversized put.
    repair: Remove the old entry and subtract its size in the same step.
    broken:
      replace: self.used -= self.sizes.pop(key, 0)
      with: self.sizes.pop(key, None)
    attempt:
      replace: self.sizes.pop(key, 0)
      with: self.sizes.get(key, 0)
  single-eviction:
    title: A put evicts one entry at most
    abstract: A large entry can leave the cache over its capacity.
    root_cause: The overflow is tested once, as it would be if all entries had the same size.
    failed_approach: >
      The new loop goes on until there is room to spare, so it also evicts from a cache that is exactly full.
    repair: Keep evicting for as long as the total is strictly above the capacity.
    broken:
      replace: while self.used >
      with: if self.used >
    attempt:
      replace: while self.used >
      with: while self.used >=
  oversized-put:
    title: An oversized entry empties the cache
    abstract: Putting something larger than the cache evicts every entry, itself included.
    root_cause: The entry is stored without asking whether it could ever fit.
    failed_approach: >
      Returning at the very top protects the other entries, but the key's outdated entry stays and is served to later
      reads.
    repair: Discard the key's old entry first, then stop if the new one is too large.
    broken:
      replace: |-
        if size > self.capacity:
                    return
                self.sizes[key]
      with: self.sizes[key]
    attempt:
      replace: |-
        self.used -= self.sizes.pop(key, 0)
                if size > self.capacity:
                    return
      with: |-
        if size > self.capacity:
                    return
                self.used -= self.sizes.pop(key, 0)
