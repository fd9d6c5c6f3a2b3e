# yaml-language-server: $schema=../mechanism.schema.json
title: Profiles patched over shared defaults
category: Versioning and configuration
contract: >
  defaults is a JSON object without nulls, and patches is a list of JSON objects. Return a list with one object for
  each patch, in order: the result of applying that patch alone to the original defaults. A patch that is not an
  object replaces the old value whole; lists are never merged. A patch that is an object starts from the old value, or
  from an empty object if the old value is absent or not an object. Each of its keys with a null is removed, if
  present, and for each other key its value is applied in the same way to the old value under that key. Keys that it
  does not name stay, and an object left empty stays too. No patches give an empty list.
relevance: >
  Per-environment settings are built this way, and a slip switches off a default or leaks one environment's value into
  another.
scope: The rule of JSON Merge Patch on small documents, with no schema.
source: Model-written.
repair_access: open
checks: 10
examples:
  - label: two profiles stay apart
    args: [{db: {tls: true, log: 1}}, [{db: {log: 0}}, {db: {tls: null}}]]
    expected: [{db: {tls: true, log: 0}}, {db: {log: 1}}]
  - label: a list is replaced and a new section loses its null
    args: [{log: [1, 2]}, [{log: [3], db: {tls: null}}]]
    expected: [{log: [3], db: {}}]
faults:
  shared-defaults:
    title: Profiles leak into each other
    abstract: With several patches, every profile comes out the same, with all the patches applied.
    root_cause: Each merge changes the defaults in place and returns that same object.
    failed_approach: >
      Copying the defaults for each profile separates the top level, while nested objects are still shared.
    repair: Copy the old object at every level before changing it.
    broken:
      replace: dict(old) if
      with: old if
    attempt:
      - replace: dict(old) if
        with: old if
      - replace: merge(defaults, patch)
        with: merge(dict(defaults), patch)
  falsy-removal:
    title: Zero and false remove a setting
    abstract: Setting a key to 0, false or something empty makes it vanish.
    root_cause: The test for null is a test of truthiness.
    failed_approach: Exempting 0 and false keeps those, but empty strings, lists and objects still remove their keys.
    repair: Remove a key only when its value is null itself.
    broken:
      replace: 'if value is None:'
      with: 'if not value:'
    attempt:
      replace: 'if value is None:'
      with: 'if not value and value != 0:'
  shallow-merge:
    title: A nested patch replaces its whole section
    abstract: Changing one key of a section drops the section's other defaults.
    root_cause: Nested patches are applied to nothing instead of to the old value.
    failed_approach: >
      Overlaying the patched section on the old one keeps its other keys, but nulls inside it remove nothing and
      deeper sections are still replaced.
    repair: Recurse with the old value under the same key.
    broken:
      replace: merge(merged.get(key), value)
      with: merge(None, value)
    attempt:
      replace: merged[key] = merge(merged.get(key), value)
      with: |-
        section, new = merged.get(key), merge(None, value)
                    both = isinstance(section, dict) and isinstance(new, dict)
                    merged[key] = {**section, **new} if both else new
  nulls-in-new-section:
    title: Nulls survive in a new section
    abstract: A section that the defaults lack appears with the patch's nulls still in it.
    root_cause: When the old value is not an object, the patch is taken as it is.
    failed_approach: Filtering the new section's own nulls leaves those in the objects nested inside it.
    repair: Merge such a patch into an empty object, so that the same rule reaches every level.
    broken:
      - replace: 'if not isinstance(patch, dict):'
        with: 'if not isinstance(patch, dict) or not isinstance(old, dict):'
      - replace: dict(old) if isinstance(old, dict) else {}
        with: dict(old)
    attempt:
      replace: merged = dict(old) if isinstance(old, dict) else {}
      with: |-
        if not isinstance(old, dict):
                return {key: value for key, value in patch.items() if value is not None}
            merged = dict(old)
  joined-lists:
    title: Lists are joined instead of replaced
    abstract: A profile cannot take anything out of a default list, and repeats what it names again.
    root_cause: Two lists under one key are concatenated.
    failed_approach: >
      Skipping the items already present removes the repeats, but the default items still cannot be dropped.
    repair: Treat a list like any other value that is not an object.
    broken:
      replace: 'if not isinstance(patch, dict):'
      with: |-
        if isinstance(old, list) and isinstance(patch, list):
                return old + patch
            if not isinstance(patch, dict):
    attempt:
      replace: 'if not isinstance(patch, dict):'
      with: |-
        if isinstance(old, list) and isinstance(patch, list):
                return old + [item for item in patch if item not in old]
            if not isinstance(patch, dict):
