title: Fields of a CSV line
category: Text parsing
contract: >
  Split a line at its commas. A double quote at the very start of a field opens a quoted part, in which commas are
  literal, two quotes stand for one, and a single quote closes it. Any other quote is literal. Return the fields, or
  null if a quoted part is left open.
relevance: Quoting rules need several special characters in one order.
source: Model-written for the benchmarks.
examples:
  - label: a quoted comma
    args: ['id,"Smith, J",42']
    expected: [id, 'Smith, J', '42']
faults:
  doubled-quote:
    title: An escaped quote is missed in mid-field
    abstract: A comma after an escaped quote splits a quoted field.
    root_cause: Two quotes are recognised as one only when a third follows.
    failed_approach: Recognising the pair only after some text misses one that opens the quoted part.
    repair: Take any two quotes in a quoted part as one.
    broken:
      replace: quoted and line[at:at + 2] == '""'
      with: quoted and line[at:at + 3] == '"""'
    attempt:
      replace: quoted and line[at:at + 2] == '""'
      with: quoted and field and line[at:at + 2] == '""'
