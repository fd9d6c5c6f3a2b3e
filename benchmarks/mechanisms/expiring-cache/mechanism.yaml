title: A cache with expiry and eviction
category: Caching
contract: >
  Run operations [kind, key, value] on an empty cache, with the clock at 0. tick moves the clock on by value. Before
  each put or get, entries written ttl or more ago are dropped. put writes value and makes the key the most recently
  used; over capacity, the least recently used key is evicted. get reads the value, or null, and makes a present key
  the most recently used without renewing it. Return reads, in order, and keys, from least to most recently used.
relevance: Faults in a stateful component show only after a particular sequence of operations.
source: Model-written for the benchmarks.
examples:
  - label: an eviction
    args: [1, 60, [[put, a, 5], [put, b, 7], [get, a, 0], [get, b, 0]]]
    expected: {reads: [null, 7], keys: [b]}
faults:
  read-renews-entry:
    title: A read keeps an entry alive
    abstract: An entry that is read often never expires.
    root_cause: A read stores the current time with the entry.
    failed_approach: Leaving the entry untouched on a read also stops it becoming the most recently used.
    repair: Move the entry to the end and keep its time of writing.
    broken:
      replace: cache[key] = cache.pop(key)
      with: cache[key] = (cache.pop(key)[0], now)
    attempt:
      replace: cache[key] = cache.pop(key)
      with: pass
