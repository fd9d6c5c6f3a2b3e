# yaml-language-server: $schema=../mechanism.schema.json
title: Resolving version ranges to one release of each package
category: Package management
contract: |
  releases lists up to 20 different releases. Each has a name (letters a-z) and a version, and may have needs and limits,
  both lists of [name, range], yanked (false if absent) and runs_on, a range. wanted is the project's own needs. Any name
  may be one that has no release, these lists may name a package twice, and a release may name its own package. All input
  is well formed. settings may have:
  - locked, a list of [name, version], at most once for a name.
  - overrides, a list of [name, range], at most once for a name. That range replaces every range for the name in the
    releases' needs and limits, but not in wanted.
  - runtime, a version. A release with a runs_on that does not allow it is treated as if it were not listed.
  - oldest (false if absent).

  A version is three numbers such as "1.20.0". A prerelease adds "-" and labels joined by ".", each a number or a word
  of a-z and 0-9 that starts with a letter. Numbers have no leading zeros. Versions are ordered by their three numbers,
  and then a prerelease is below the version without labels. Prereleases compare label by label: numbers by value and
  below words, words by character code, and one that runs out first is lower.

  A range is alternatives joined by " || ", and allows what any of them does. An alternative is "A - B", which means
  ">=A <=B", or terms joined by a space. It allows a version if all its terms hold and, for a prerelease, one of its own
  terms is written with a prerelease of the same three numbers. A term is "*", which always holds, or a bound after one
  of =, !=, <, <=, >, >=, ~, ^ or nothing, which means =. A bound is a version, or just one or two numbers. Against such a
  short bound, only that many of a version's numbers are compared, and no labels: 1.2.5 is equal to 1.2, not greater.
  "~B" is ">=B" with B's first two numbers (or its only one) unchanged. "^B" is ">=B" with B's numbers unchanged up to
  and including the first that is not 0, or all those written if all are 0.

  A choice of at most one release for each package is consistent if every range in wanted, and in the needs and limits of
  every chosen release, allows the chosen release of the package that it names, if there is one. A package is needed if
  wanted or a chosen release's needs names it; limits never make it so.

  Search depth first, from no choices. Take the alphabetically first package that is needed and not chosen; if there is
  none, the choice is the answer. Try its releases that keep the choice consistent: the locked version first, yanked or
  not, then the others that are not yanked, highest first, or lowest first under oldest. Go on from each in turn, and go
  back when none leads to an answer. Return the first answer as a list of [name, version] in the order chosen, or null if
  there is none.
relevance: A resolver that prunes its search wrongly calls a project impossible, or silently installs older releases.
scope: A stipulated resolver and range syntax, like those of common package managers but identical to none.
source: Model-written.
checks: 12
examples:
  - label: the newest release needs too much
    args:
      - - {name: a, version: 2.0.0, needs: [[b, ^2.0]]}
        - {name: a, version: 1.0.0, needs: [[b, ~1.1]]}
        - {name: b, version: 1.1.4}
      - [[a, '*']]
      - {}
    expected: [[a, 1.0.0], [b, 1.1.4]]
faults:
  limit-takes-blame:
    title: A choice that could drop a dependency is not revisited
    abstract: A project can be called impossible when one package limits a dependency that another one needs.
    root_cause: >
      When a package runs out of releases, the first package that mentions it is blamed for its presence, although that
      may only limit it.
    failed_approach: Blaming the latest mention instead fails when the limit comes second.
    repair: Blame a package that needs it.
    broken:
      replace: &needer next(demand.source for demand in self.demands[name] if demand.is_need)
      with: self.demands[name][0].source
    attempt:
      replace: *needer
      with: self.demands[name][-1].source
    examples:
      - label: the limit comes before the need
        args:
          - - {name: a, version: 1.0.0, limits: [[c, '1']]}
            - {name: b, version: 2.0.0, needs: [[c, '*']]}
            - {name: b, version: 1.0.0}
            - {name: c, version: 2.0.0}
          - [[a, '*'], [b, '*']]
          - {}
      - label: the need comes before the limit
        args:
          - - {name: a, version: 2.0.0, needs: [[c, '*']]}
            - {name: a, version: 1.0.0}
            - {name: b, version: 1.0.0, limits: [[c, '1']]}
          - [[a, '*'], [b, '*']]
          - {}
  silent-dead-end:
    title: A remembered failure blames nobody
    abstract: A project that takes several steps back to resolve can be called impossible.
    root_cause: A release that is a known dead end is skipped without blaming the choices that make it one.
    failed_approach: Blaming the latest choice for it is right only when that choice is the cause.
    repair: Add the remembered context to the blame, as for a fresh failure.
    broken:
      - replace: &recall |
          for context in self.dead_ends.get(release, []):
              if all(self.chosen.get(name) is other for name, other in context.items()):
                  return set(context)
          return None
        with: |
          contexts = self.dead_ends.get(release, [])
          return any(all(self.chosen.get(name) is other for name, other in context.items()) for context in contexts)
      - replace: culprits = self.clash(release) or self.known_dead_end(release)
        with: |
          if self.known_dead_end(release):
              continue
          culprits = self.clash(release)
    attempt:
      replace: return set(context)
      with: return set(list(self.chosen)[-1:])
    examples:
      - label: a dead end is met again after going back
        args:
          - - {name: a, version: 2.0.0}
            - {name: a, version: 1.0.0}
            - {name: b, version: 2.0.0, limits: [[d, '2']]}
            - {name: b, version: 1.0.0}
            - {name: c, version: 1.0.0}
            - {name: d, version: 2.0.0, needs: [[e, '*']]}
            - {name: d, version: 1.0.0, needs: [[f, '*']]}
            - {name: e, version: 1.0.0, needs: [[a, '1']]}
          - [[a, '*'], [b, '*'], [c, '*'], [d, '*']]
          - {}
  own-package:
    title: A release's demand on itself is ignored
    abstract: A release that names its own package with a range that excludes it is chosen anyway.
    root_cause: A release's demands are tested against the earlier choices, of which it is not yet one.
    failed_approach: Rejecting every release that names its own package also rejects those that allow themselves.
    repair: Test such a demand against the release itself.
    broken: &only-earlier
      replace: release if name == release.name else self.chosen.get(name)
      with: self.chosen.get(name)
    attempt:
      - *only-earlier
      - replace: 'if other is not None and other.version not in demand.allowed:'
        with: 'if name == release.name or other is not None and other.version not in demand.allowed:'
  shared-previews:
    title: One alternative admits another's prereleases
    abstract: A range with several alternatives can allow a prerelease that none of them allows alone.
    root_cause: The prereleases that may be used are gathered from the whole range.
    failed_approach: Gathering them while going along still lets an earlier alternative speak for a later one.
    repair: Gather them for each alternative separately.
    broken:
      replace: &previews |
        for terms in self.alternatives:
            previews = {term.bound.numbers for term in terms if not term.bound.is_final}
            if (version.is_final or version.numbers in previews) and all(term.holds(version) for term in terms):
                return True
        return False
      with: |
        previews = {term.bound.numbers for terms in self.alternatives for term in terms if not term.bound.is_final}
        if not version.is_final and version.numbers not in previews:
            return False
        return any(all(term.holds(version) for term in terms) for terms in self.alternatives)
    attempt:
      replace: *previews
      with: |
        previews = set()
        for terms in self.alternatives:
            previews |= {term.bound.numbers for term in terms if not term.bound.is_final}
            if (version.is_final or version.numbers in previews) and all(term.holds(version) for term in terms):
                return True
        return False
    examples:
      - label: only the other alternative names a prerelease
        args: [[{name: a, version: 2.0.0-rc.1}], [[a, '2.0.0-1 || 2']], {}]
      - label: only the later alternative names a prerelease
        args: [[{name: a, version: 2.0.0-rc.1}], [[a, '2 || 2.0.0-1']], {}]
  retracted-once:
    title: A rejected release leaves a demand behind
    abstract: After going back on a release that names one package twice, that package stays needed or restricted.
    root_cause: One demand is removed for each package that the release names, however often it names it.
    failed_approach: Clearing all demands on those packages also removes the ones that others made.
    repair: Remove one demand for each that was imposed.
    broken: &each-name
      replace: 'for name, _ in release.demands:'
      with: 'for name in dict(release.demands):'
    attempt:
      - *each-name
      - replace: self.demands[name].pop()
        with: self.demands[name] = [demand for demand in self.demands[name] if demand.source == PROJECT]
    examples:
      - label: a release both needs and limits a package
        args:
          - - {name: a, version: 2.0.0, needs: [[b, '*']], limits: [[b, '2']]}
            - {name: a, version: 1.0.0}
            - {name: b, version: 1.0.0}
          - [[a, '*']]
          - {}
      - label: two packages need the one that is given up
        args:
          - - {name: a, version: 1.0.0, needs: [[c, '*']]}
            - {name: b, version: 2.0.0, needs: [[c, '2']]}
            - {name: b, version: 1.0.0}
            - {name: c, version: 1.0.0}
          - [[a, '*'], [b, '*']]
          - {}
  lapsed-context:
    title: A failure is remembered too widely
    abstract: A release that failed beside one package can be passed over when that package is no longer there.
    root_cause: A dead end is taken to apply unless a choice contradicts it, so a package that is not chosen agrees.
    failed_approach: Asking only that its packages are chosen forgets which of their releases were at fault.
    repair: Apply a dead end only when every release in its context is chosen.
    broken:
      replace: self.chosen.get(name) is other for
      with: self.chosen.get(name, other) is other for
    attempt:
      replace: self.chosen.get(name) is other for name, other in context.items()
      with: name in self.chosen for name in context
    examples:
      - label: the package at fault is no longer needed
        args:
          - - {name: a, version: 2.0.0, needs: [[b, '*']]}
            - {name: a, version: 1.0.0}
            - {name: b, version: 1.0.0, limits: [[d, '2']]}
            - {name: c, version: 1.0.0, needs: [[d, '*']]}
            - {name: d, version: 1.0.0}
          - [[a, '*'], [c, '*']]
          - {}
      - label: another release of the package at fault is chosen
        args:
          - - {name: b, version: 2.0.0, limits: [[d, '2']]}
            - {name: b, version: 1.0.0}
            - {name: c, version: 1.0.0, needs: [[d, '*']]}
            - {name: d, version: 1.0.0}
          - [[b, '*'], [c, '*']]
          - {}
  wrongly-impossible:
    combine: [shared-previews, limit-takes-blame, silent-dead-end, own-package]
  going-back:
    combine: [retracted-once, silent-dead-end, limit-takes-blame, own-package]
  leftovers:
    combine: [own-package, retracted-once, lapsed-context, shared-previews]
