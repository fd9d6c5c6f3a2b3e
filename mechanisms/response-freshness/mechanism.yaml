# yaml-language-server: $schema=../mechanism.schema.json
title: Freshness of a cached response
category: Caches
contract: >
  header is a possibly empty list of directives in one string, separated by commas with an optional space. Names match
  in any letter case, and the first of a repeated name counts. max-age, s-maxage and stale-while-revalidate have
  seconds, in any number of the digits 0 to 9, after an equals sign, bare or in double quotes. no-store, private,
  must-revalidate and public (which has no effect) have no value. There are no other directives. age is whole seconds,
  0 or more. Return [state, seconds]. With no-store, or with private when shared is true, return ["uncacheable", 0].
  The lifetime is s-maxage if shared is true and it is present, else max-age, else 60. While age is below the lifetime,
  return "fresh" and the lifetime less age. The stale period ends stale-while-revalidate seconds (0 if absent) after
  the lifetime does. While age is below that end and must-revalidate is absent, return "stale" and that end less age.
  Otherwise return ["expired", 0].
relevance: >
  A proxy that misreads these directives serves outdated or private pages, or sends needless traffic to the origin.
scope: A stipulated subset of HTTP Cache-Control with a default lifetime of its own; not a conforming cache.
source: Model-written.
checks: 12
examples:
  - label: a shared cache prefers s-maxage
    args: ['max-age=5, s-maxage=120', 30, true]
    expected: [fresh, 90]
  - label: the first second of the stale period
    args: ['Max-Age="30", stale-while-revalidate=5', 30, false]
    expected: [stale, 5]
  - label: a private response in a shared cache
    args: ['private, max-age=60', 0, true]
    expected: [uncacheable, 0]
faults:
  repeated-name:
    title: The last of a repeated directive wins
    abstract: A second max-age further along the header overrides the first.
    root_cause: Each directive overwrites any earlier one of its name.
    failed_approach: >
      Keeping the smaller value is cautious, but agrees with the rule only when the smaller one comes first.
    repair: Store a directive only if its name has not been seen.
    broken:
      replace: found.setdefault(name, value)
      with: found[name] = value
    attempt:
      replace: found.setdefault(name, value)
      with: 'found[name] = min(found.get(name, value), value, key=lambda text: int(text or 0))'
  letter-case:
    title: Directives with capitals are ignored
    abstract: No-Store is cached, and Max-Age has no effect.
    root_cause: The pattern and the look-ups know only lower case, and the header is read as it came.
    failed_approach: Lowering a header that is all capitals helps those senders, but mixed case is still missed.
    repair: Fold the whole header to lower case before scanning it.
    broken:
      replace: header.lower()
      with: header
    attempt:
      replace: header.lower()
      with: header.lower() if header.isupper() else header
  zero-shared-lifetime:
    title: An s-maxage of 0 is taken as absent
    abstract: A shared cache keeps serving a response that was marked to expire there at once.
    root_cause: The fallback to max-age is chosen by truthiness, and 0 is false.
    failed_approach: Taking the smaller of the two lifetimes honours 0, but s-maxage can then never lengthen a lifetime.
    repair: Fall back only when the directive is missing.
    broken:
      replace: int(found.get("s-maxage", lifetime))
      with: int(found.get("s-maxage", 0)) or lifetime
    attempt:
      replace: int(found.get("s-maxage", lifetime))
      with: min(lifetime, int(found.get("s-maxage", lifetime)))
  stale-origin:
    title: The stale period is counted from age 0
    abstract: Responses get a shortened stale period, or none when it is no longer than the lifetime.
    root_cause: The length of the stale period is used as the age at which it ends.
    failed_approach: Adding max-age to it suits private caches, but ignores a lifetime that came from s-maxage.
    repair: Add the stale period to the lifetime actually in force.
    broken:
      replace: end = lifetime + int(
      with: end = int(
    attempt:
      replace: end = lifetime + int(
      with: end = int(found.get("max-age", 60)) + int(
  quoted-seconds:
    title: Quoted seconds raise an error
    abstract: A header whose lifetime is in double quotes fails with ValueError.
    root_cause: The pattern takes digits only straight after the equals sign, so a quoted value is stored as empty text.
    failed_approach: Storing 0 for an empty value stops the error, but reads every quoted number as 0.
    repair: Allow a double quote on each side of the digits in the pattern.
    broken:
      replace: ="?([0-9]+)"?)
      with: =([0-9]+))
    attempt:
      - replace: ="?([0-9]+)"?)
        with: =([0-9]+))
      - replace: found.setdefault(name, value)
        with: found.setdefault(name, value or 0)
