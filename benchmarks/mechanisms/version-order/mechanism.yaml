title: Order of two versions
category: Package management
contract: >
  A version is MAJOR.MINOR.PATCH, optionally followed by a hyphen and dot-separated pre-release identifiers. Compare
  the three numbers in turn. If they are equal, a pre-release comes before the release, and pre-releases compare
  identifier by identifier: numbers by value and before words, words alphabetically, and a prefix before the longer
  list. Return -1, 0 or 1 as left is before, level with or after right.
relevance: Pre-release rules apply only when two strings agree in all three numbers.
source: Model-written for the benchmarks.
examples:
  - label: a minor version of two digits
    args: ["1.10.0", "1.9.4-beta"]
    expected: 1
faults:
  numeric-identifiers:
    title: Pre-release numbers sort as text
    abstract: '1.0.0-rc.10 is placed before 1.0.0-rc.9.'
    root_cause: Numeric identifiers are compared as strings.
    failed_approach: Padding to two digits fails again from 100.
    repair: Compare numeric identifiers as integers.
    broken:
      replace: '(0, int(part), "")'
      with: '(0, 0, part)'
    attempt:
      replace: '(0, int(part), "")'
      with: '(0, 0, part.zfill(2))'
