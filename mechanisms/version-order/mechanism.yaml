# yaml-language-server: $schema=../mechanism.schema.json
title: Sorting semantic versions
category: Versioning and configuration
contract: >
  Each string in versions is MAJOR.MINOR.PATCH, then optionally a hyphen and a pre-release, then optionally a plus sign
  and build data. A pre-release and build data are dot-separated identifiers, each one or more of a to z, 0 to 9 and
  hyphens in any order. Outside build data, numbers have no leading zeros. They may be of any size. Return the strings
  as a list, lowest first. The three numbers are compared first, by value and from the left. If they are equal, a
  version with a pre-release is below one without. Two pre-releases are compared identifier by identifier: those of
  digits alone by value, and below all others, which are compared in ASCII order. If one runs out with all equal so
  far, it is the lower. Build data is ignored. Versions that compare equal, duplicates included, keep their input
  order, and an empty list stays empty.
relevance: A resolver that misorders versions installs a release candidate over the release, or never offers an upgrade.
scope: The precedence rule of Semantic Versioning for well-formed lower-case versions; nothing is validated.
source: Model-written.
checks: 10
examples:
  - label: numbers are compared by value
    args: [['1.10.0', '1.9.0', '1.10.0-rc']]
    expected: ['1.9.0', '1.10.0-rc', '1.10.0']
  - label: pre-releases of one version
    args: [['1.0.0-rc.10', '1.0.0-rc', '1.0.0-rc.2', '1.0.0-2']]
    expected: ['1.0.0-2', '1.0.0-rc', '1.0.0-rc.2', '1.0.0-rc.10']
  - label: three identifiers
    args: [['1.0.0-rc.10.1', '1.0.0-rc.2.1']]
    expected: ['1.0.0-rc.2.1', '1.0.0-rc.10.1']
faults:
  numbers-as-text:
    title: Version numbers are compared as text
    abstract: 1.10.0 sorts below 1.9.0.
    root_cause: The three numbers stay strings, which compare character by character.
    failed_approach: Padding them to two digits puts off the trouble until a number reaches 100.
    repair: Convert each of the three numbers to an integer.
    broken:
      replace: '[int(number) for number in core.split(".")]'
      with: core.split(".")
    attempt:
      replace: int(number)
      with: number.zfill(2)
  release-first:
    title: A release sorts below its pre-releases
    abstract: 1.0.0-rc is ranked as newer than 1.0.0.
    root_cause: A release is given an empty list of identifiers, which is lower than any other list.
    failed_approach: >
      Giving a release the stand-in identifier z lifts it above alpha and rc, but not above a name such as zeta.
    repair: Rank releases above pre-releases with a field of its own, ahead of the identifiers.
    broken:
      - replace: return numbers, 1
        with: return numbers, []
      - replace: numbers, 0, [
        with: numbers, [
    attempt:
      - replace: return numbers, 1
        with: return numbers, [identifier_key("z")]
      - replace: numbers, 0, [
        with: numbers, [
  build-tie:
    title: Build data breaks ties
    abstract: Versions that differ only in build data do not keep their input order.
    root_cause: The whole string is used as a last sort key.
    failed_approach: >
      Dropping the text of the build data keeps builds in order among themselves, but still moves a plain version
      ahead of them.
    repair: Sort by precedence alone and rely on the sort being stable.
    broken:
      replace: key=precedence
      with: 'key=lambda version: (precedence(version), version)'
    attempt:
      replace: key=precedence
      with: 'key=lambda version: (precedence(version), "+" in version)'
  second-hyphen:
    title: A pre-release is cut at its own hyphen
    abstract: Pre-releases that differ only after a further hyphen are treated as equal.
    root_cause: The version is split at every hyphen, and only the first two pieces are kept.
    failed_approach: >
      Joining the pieces with dots keeps the text, but makes two identifiers of one, so rc-2 goes below rc-10 against
      ASCII order.
    repair: Split at the first hyphen only.
    broken:
      replace: core, _, prerelease = public.partition("-")
      with: core, prerelease = (public.split("-") + [""])[:2]
    attempt:
      replace: core, _, prerelease = public.partition("-")
      with: |-
        core, *pieces = public.split("-")
            prerelease = ".".join(pieces)
  identifier-kinds:
    title: Numeric identifiers are compared as text
    abstract: rc.10 sorts below rc.2.
    root_cause: Every identifier is compared as a string, digits or not.
    failed_approach: Comparing by length first orders the numbers, but also puts rc below beta and beta below alpha.
    repair: Key all-digit identifiers by their value, in a class below the others.
    broken:
      replace: (0, int(part)) if part.isdigit() else (1, part)
      with: part
    attempt:
      replace: (0, int(part)) if part.isdigit() else (1, part)
      with: len(part), part
