# yaml-language-server: $schema=../mechanism.schema.json
title: One record of comma-separated fields
category: Parsing
contract: >
  line holds ASCII letters, spaces, commas and double quotes. Commas outside quotes separate fields, so there is always
  one more field than such commas, even in an empty line. Spaces at either end of a field, outside any quotes, are
  dropped. A field is either bare, with no double quote in it, or quoted, with one at each end. Between those two,
  commas and spaces are kept, and double quotes come only in adjacent pairs, each of which stands for one. Return the
  list of the fields' texts, with null for an empty bare field and an empty string for an empty quoted one. Raise
  ValueError if any field has neither form.
relevance: Imports shift columns or confuse missing values with empty ones when quoting is handled loosely.
scope: A stipulated dialect for a single line, without line breaks inside fields.
source: Model-written.
checks: 10
examples:
  - label: bare, quoted and missing fields
    args: [' tea ,"a, b",,""']
    expected: [tea, 'a, b', null, '']
  - label: a doubled quote
    args: ['"a""b"']
    expected: ['a"b']
  - label: a quote that is never closed
    args: ['id,"a']
    expected: 'raised ValueError'
faults:
  trailing-comma:
    title: A final empty field is lost
    abstract: A line that ends with a comma gives one field too few.
    root_cause: Parsing stops when the text is used up, even if the last thing read was a separator.
    failed_approach: Adding a field after a final comma restores the count, but as an empty string where null is due.
    repair: Stop only after a field that no comma follows.
    broken:
      - replace: quoted, bare, separator =
        with: quoted, bare, _ =
      - replace: 'if not separator:'
        with: 'if match.end() == len(line):'
    attempt:
      replace: |-
        if not separator:
                    return fields
      with: |-
        if match.end() == len(line):
                    return fields + [""] if separator else fields
  doubled-quotes:
    title: Doubled quotes stay doubled
    abstract: Every double quote inside a quoted field comes out twice.
    root_cause: The text between the outer quotes is returned without being unescaped.
    failed_approach: >
      Collapsing each run of quotes to one handles a single pair, but merges pairs that stand side by side.
    repair: Replace each pair with one quote in a single pass.
    broken:
      replace: quoted.replace('""', '"')
      with: quoted
    attempt:
      replace: quoted.replace('""', '"')
      with: re.sub('"+', '"', quoted)
  empty-or-missing:
    title: An empty quoted field becomes null
    abstract: An empty string that was quoted on purpose is read as a missing value.
    root_cause: Empty text is turned into null for quoted fields as well as bare ones.
    failed_approach: Keeping the empty text of a field that begins with a quote misses one with spaces before the quote.
    repair: Convert empty text to null in the bare branch only.
    broken:
      replace: quoted.replace('""', '"')
      with: quoted.replace('""', '"') or None
    attempt:
      replace: quoted.replace('""', '"')
      with: quoted.replace('""', '"') or ("" if line[position] == '"' else None)
  skipped-junk:
    title: Malformed fields are skipped over
    abstract: A line with a stray quote gives fields with text missing, and no error.
    root_cause: The pattern is searched for, so it slides past whatever it cannot match.
    failed_approach: >
      Refusing lines with an odd number of quotes catches unclosed fields, but not balanced quotes in a place where
      none may be.
    repair: Anchor the pattern at the current position.
    broken:
      replace: FIELD.match(
      with: FIELD.search(
    attempt:
      - replace: FIELD.match(
        with: FIELD.search(
      - replace: 'if match is None:'
        with: 'if line.count(''"'') % 2:'
  greedy-quotes:
    title: Two quoted fields merge into one
    abstract: >
      Everything from a line's first quoted field to its last comes back as a single field, and some malformed lines
      are accepted.
    root_cause: The pattern lets a quoted field hold anything and takes the longest match.
    failed_approach: >
      The shortest match separates simple fields, but can stop at a doubled quote before a comma, and still accepts
      lone quotes inside.
    repair: Let a quoted field contain only other characters and pairs of quotes.
    broken:
      replace: ((?:[^"]|"")*)
      with: (.*)
    attempt:
      replace: ((?:[^"]|"")*)
      with: (.*?)
