# yaml-language-server: $schema=../mechanism.schema.json
title: Word wrap with a hanging indent
category: Text layout
contract: >
  text holds ASCII letters, spaces and newlines. Every newline separates two paragraphs, so an empty text is one empty
  paragraph and a final newline is followed by another. Words are the runs of letters. Each paragraph is filled
  greedily, with one space between words, into lines of at most width characters. All its lines but the first begin
  with indent spaces, which count towards width; indent is 0 or more and less than width, which is at most 10,000. A
  word that does not fit after earlier words moves to a new line. If it does not fit on a line that has no word yet, as
  much as fits is put there and the rest is treated as the next word. A paragraph without words gives one empty string.
  Return the list of all lines.
relevance: Help screens, receipts and plain-text mail overflow or lose their paragraph breaks when wrapping slips.
scope: A stipulated rule in which every character is one column wide.
source: Model-written.
group: paragraph-layout
checks: 10
examples:
  - label: an exact fit, then an indented line
    args: ['wrap the lines', 8, 2]
    expected: ['wrap the', '  lines']
  - label: a long word and a final newline
    args: ["margin a\n", 5, 1]
    expected: [margi, ' n a', '']
faults:
  long-word:
    title: A word longer than the line never ends
    abstract: Wrapping does not return when a word is too long for a line of its own.
    root_cause: A word that does not fit is always put off to a new line, where it fails to fit again.
    failed_approach: Letting any word onto an empty line ends the loop, but the long word sticks out past the width.
    repair: Cut the word at the room available and carry on with its remainder.
    broken:
      replace: |-
        if not line:
                        line, words[0] = joined[:room], joined[room:]
                    lines.append
      with: lines.append
    attempt:
      - replace: |-
          if not line:
                          line, words[0] = joined[:room], joined[room:]
                      lines.append
        with: lines.append
      - replace: 'if len(joined) <= room:'
        with: 'if len(joined) <= room or not line:'
  stale-margin:
    title: The indent carries into the next paragraph
    abstract: Once one paragraph has wrapped, the first lines of later paragraphs are indented too.
    root_cause: The margin is set to 0 once, before all the paragraphs.
    failed_approach: >
      Resetting it at blank lines helps paragraphs set apart by one, but not those that follow a single newline.
    repair: Start every paragraph with no margin.
    broken:
      replace: |-
        for paragraph in text.split("\n"):
                margin = 0
      with: |-
        margin = 0
            for paragraph in text.split("\n"):
    attempt:
      replace: |-
        for paragraph in text.split("\n"):
                margin = 0
      with: |-
        margin = 0
            for paragraph in text.split("\n"):
                if not paragraph.strip():
                    margin = 0
  indent-width:
    title: The indent is not counted in the width
    abstract: Indented lines can run past the width by as much as the indent.
    root_cause: Every line is given the full width for its words, and the indent is added afterwards.
    failed_approach: Taking the indent off every line stops the overflow, but narrows first lines, which have no indent.
    repair: Subtract the margin of the line being filled.
    broken:
      replace: width - margin
      with: width
    attempt:
      replace: width - margin
      with: width - indent
  blank-lines:
    title: Empty paragraphs disappear
    abstract: Blank lines in the text are missing from the output.
    root_cause: Empty pieces are filtered out after the text is split.
    failed_approach: >
      splitlines keeps the blank lines inside the text, but gives nothing for an empty text or after a final newline.
    repair: Split at every newline and keep all the pieces.
    broken:
      replace: text.split("\n")
      with: filter(None, text.split("\n"))
    attempt:
      replace: text.split("\n")
      with: text.splitlines()
  joining-space:
    title: The space before a word is not measured
    abstract: Some lines are one character wider than the width.
    root_cause: The fit test adds the lengths of the line and the word, without the space between them.
    failed_approach: >
      Always counting a space also charges one to a line's first word, so a word that fills its line exactly can leave
      a line of nothing but indent behind it.
    repair: Measure the line as it would be after joining.
    broken:
      replace: len(joined) <= room
      with: len(line) + len(words[0]) <= room
    attempt:
      replace: len(joined) <= room
      with: len(line) + 1 + len(words[0]) <= room
