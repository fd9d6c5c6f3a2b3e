title: Patching nested settings
category: Configuration
contract: >
  Apply patch to target. A patch that is not an object replaces the target. An object is applied key by key to the
  target, or to an empty object if the target is not one: null removes the key, and any other value is applied in the
  same way to what the key holds. Return the result.
relevance: Merge faults need the two documents to share a path.
source: Model-written for the benchmarks.
examples:
  - label: a nested change and a removal
    args: [{db: {host: a, port: 1}, debug: true}, {db: {port: 2}, debug: null}]
    expected: {db: {host: a, port: 2}}
faults:
  nulls-in-new-branch:
    title: Nulls survive in a new branch
    abstract: A patch that adds an object leaves its nulls in the result.
    root_cause: A value for a new key is copied instead of applied.
    failed_approach: Applying it to an empty object for a new key still copies it over a value that is no object.
    repair: Apply every value recursively.
    broken:
      replace: reference(merged.get(key), value)
      with: reference(merged[key], value) if isinstance(merged.get(key), dict) else value
    attempt:
      replace: reference(merged.get(key), value)
      with: reference(merged.get(key), value) if isinstance(merged.get(key, {}), dict) else value
