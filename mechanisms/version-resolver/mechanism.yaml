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
      - replace: 'if other is not None and other.version not in allowed:'
        with: 'if name == release.name or other is not None and other.version not in allowed:'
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
  preview-under-ceiling:
    title: A caret or tilde admits the next version's prereleases
    abstract: A range can allow a prerelease of the first version that its caret or tilde rules out.
    root_cause: The ceiling is a whole final version, and that version's own prereleases sort below it.
    failed_approach: Leaving the ceiling short mends most ranges, but not a caret that fixes all three numbers.
    repair: Put the ceiling below every prerelease of its numbers.
    broken:
      replace: &ceiling Version((*leading, last + 1), False, ())
      with: Version((*leading, last + 1, 0, 0)[:3], True, ())
    attempt:
      replace: *ceiling
      with: Version((*leading, last + 1), True, ())
    examples:
      - label: a caret fixes all three numbers
        args: [[{name: a, version: 0.0.2-1}], [[a, '^0.0.1 <=0.0.2-rc']], {}]
  overridden-project:
    title: An override reaches the project's own needs
    abstract: The project's range for a package can be ignored when a release, chosen or not, has the same one.
    root_cause: Ranges are cached by name and text, so the project gets the one that a release had overridden.
    failed_approach: Caching by the text alone also hands an override to other packages.
    repair: Apply the override before looking in the cache.
    broken:
      replace: &cached |
        written = text if source == PROJECT else self.overrides.get(name, text)
        if written not in self.parsed:
            self.parsed[written] = Range(written)
        return self.parsed[written]
      with: |
        if (name, text) not in self.parsed:
            written = text if source == PROJECT else self.overrides.get(name, text)
            self.parsed[name, text] = Range(written)
        return self.parsed[name, text]
    attempt:
      replace: *cached
      with: |
        if source == PROJECT:
            return Range(text)
        if text not in self.parsed:
            self.parsed[text] = Range(self.overrides.get(name, text))
        return self.parsed[text]
    examples:
      - label: one range is written for two packages
        args:
          - [{name: a, version: 1.0.0, limits: [[b, '1']], needs: [[c, '1']]}, {name: c, version: 2.0.0}]
          - [[a, '*']]
          - {overrides: [[c, '*']]}
  lifted-exclusion:
    title: Going back lifts an earlier choice's restriction
    abstract: After going back, the answer can hold a release that a range still in force does not allow.
    root_cause: A release that two choices exclude is put down to the later one, and freed when that is retracted.
    failed_approach: Protecting the project's exclusions leaves those of earlier releases to be overwritten.
    repair: Keep the earliest source of each exclusion.
    broken:
      replace: &exclude |
        for release in self.registry.candidates(name):
            if release.version not in allowed:
                self.excluded_by.setdefault(release, source)
      with: |
        rejected = [release for release in self.registry.candidates(name) if release.version not in allowed]
        self.excluded_by.update(dict.fromkeys(rejected, source))
    attempt:
      replace: *exclude
      with: |
        for release in self.registry.candidates(name):
            if release.version not in allowed and self.excluded_by.get(release) != PROJECT:
                self.excluded_by[release] = source
    examples:
      - label: the project and a release exclude the same version
        args:
          - [{name: a, version: 2.0.0, limits: [[b, '3']]}, {name: a, version: 1.0.0}, {name: b, version: 2.0.0}]
          - [[a, '*'], [b, '1']]
          - {}
  joined-ranges:
    title: One range admits prereleases for another
    abstract: A list that names a package twice can allow a prerelease that one of its two ranges does not.
    root_cause: The ranges are intersected by joining their terms, so a prerelease written in one counts for both.
    failed_approach: Keeping only a package's last range drops the restrictions of the others.
    repair: Keep each range as a demand of its own.
    broken:
      - replace: 'def __contains__(self, version):'
        with: |
          def __and__(self, other):
              both = Range("*")
              both.alternatives = [mine + theirs for mine in self.alternatives for theirs in other.alternatives]
              return both

          def __contains__(self, version):
      - replace: &demands return [Demand(name, self.range_for(source, name, text), is_need) for name, text in pairs]
        with: |
          ranges = {}
          for name, text in pairs:
              allowed = self.range_for(source, name, text)
              ranges[name] = ranges[name] & allowed if name in ranges else allowed
          return [Demand(name, allowed, is_need) for name, allowed in ranges.items()]
    attempt:
      replace: *demands
      with: return [Demand(name, self.range_for(source, name, text), is_need) for name, text in dict(pairs).items()]
    examples:
      - label: only one of two ranges names a prerelease
        args: [[{name: a, version: 2.0.0-rc.1}], [[a, '>=2.0.0-1'], [a, '2']], {}]
  wrongly-impossible:
    combine: [lifted-exclusion, preview-under-ceiling, overridden-project, joined-ranges]
  going-back:
    combine: [lapsed-context, lifted-exclusion, overridden-project, joined-ranges]
  leftovers:
    combine: [overridden-project, silent-dead-end, joined-ranges, preview-under-ceiling]
