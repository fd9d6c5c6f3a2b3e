title: Numbered table of contents
category: Documents
contract: >
  lines has up to 40 texts of up to 60 printable ASCII characters, and depth is 1 to 6. A line that starts with ~~~
  opens or closes a code block; such lines and those in a block, even an unclosed one, are ignored. A heading starts
  with 1 to depth # signs, whose number is its level, followed by a space. Its title is the rest without surrounding
  spaces, and must not be empty. All other lines are ignored. Return one text for each heading, in order. If the title
  ends in a space and an asterisk, the text is the title without that asterisk and the spaces before it, and the
  numbering is not affected. Any other heading adds one to its level's counter and resets all deeper counters to 0; all
  start at 0. Its text is the counters from level 1 to its own joined by dots, a space, and the title, as in
  "2.0.1 Notes".
relevance: Cross-references point to the wrong section when the numbering slips.
source: Model-written for the benchmarks.
faults:
  skipped-level:
    title: A heading that skips a level is numbered too shallowly
    abstract: A third-level heading right after a first-level one is numbered as second-level.
    root_cause: The counters grow by at most one level for each heading.
    failed_approach: Filling the missing levels with ones invents sections that do not exist.
    repair: Pad the counters with zeros up to the heading's level.
    broken:
      replace: (counters + [0] * level)[:level]
      with: (counters + [0])[:level]
    attempt:
      replace: (counters + [0] * level)[:level]
      with: (counters + [1] * (level - 1 - len(counters)) + [0])[:level]
