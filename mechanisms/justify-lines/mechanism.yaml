# yaml-language-server: $schema=../mechanism.schema.json
title: Justified lines with alternating slack
category: Text layout
contract: >
  lines is a paragraph already broken into lines, each a non-empty list of words that fits in width with single spaces.
  A word is one or more visible ASCII characters, and width is 1 to 10,000. Return one string of exactly width
  characters for each line, or an empty list for no lines. The last line, and any line of one word, has single spaces
  between words and is padded with spaces on the right. Every other line is spread: its spaces all go between the
  words, shared so that gaps differ by at most one. The wider gaps are the leftmost ones in the first spread line, the
  rightmost in the second spread line, and so on by turns. Every spread line takes a turn, even if its gaps are all
  equal; other lines take none.
relevance: Fixed-width reports look ragged, or grow rivers of white space, when the slack is shared badly.
scope: A stipulated rule in which every character is one column wide.
source: Model-written.
group: paragraph-layout
repair_access: open
checks: 10
examples:
  - label: the slack changes sides
    args: [[[we, set, a], [a, of, ink], [a, type]], 9]
    expected: ['we  set a', 'a of  ink', 'a type   ']
  - label: a line of one word
    args: [[[press], [ink]], 6]
    expected: ['press ', 'ink   ']
faults:
  last-by-value:
    title: A line that repeats the last one is not justified
    abstract: A line inside the paragraph is left ragged if it has the same words as the final line.
    root_cause: The last line is recognised by its contents.
    failed_approach: >
      Looking up the line's position with index finds its first copy, so a last line that repeats an earlier one is
      now spread.
    repair: Recognise the last line by the loop's own counter.
    broken:
      - replace: number, words in enumerate(lines, 1)
        with: words in lines
      - replace: number == len(lines)
        with: words == lines[-1]
    attempt:
      - replace: number, words in enumerate(lines, 1)
        with: words in lines
      - replace: number == len(lines)
        with: lines.index(words) == len(lines) - 1
  turn-taking:
    title: Lines of one word take a turn
    abstract: After a line of one word, the wider gaps are on the opposite side from the one due.
    root_cause: The side changes after every line, spread or not.
    failed_approach: >
      Changing sides only after a line with unequal gaps skips one-word lines, but also skips spread lines whose gaps
      come out even.
    repair: Change sides after each spread line and at no other time.
    broken:
      replace: |-
        from_right))
                    from_right = not from_right
      with: |-
        from_right))
                from_right = not from_right
    attempt:
      replace: from_right = not from_right
      with: |-
        if (width - sum(map(len, words))) % (len(words) - 1):
                        from_right = not from_right
  one-wide-gap:
    title: All the slack lands in one gap
    abstract: Some lines of four or more words have one gap that is at least two spaces wider than the rest.
    root_cause: The spaces left after the even share are all added to the outermost gap.
    failed_approach: Allowing that gap only one more space evens the line, but drops the others, so the line ends short.
    repair: Give one leftover space to each of as many gaps as there are leftovers.
    broken:
      replace: '[each + 1] * spare + [each] * (count - spare)'
      with: '[each + spare] + [each] * (count - 1)'
    attempt:
      replace: '[each + 1] * spare + [each] * (count - spare)'
      with: '[each + min(spare, 1)] + [each] * (count - 1)'
  single-word:
    title: A line of one word divides by zero
    abstract: A paragraph fails with ZeroDivisionError if any line but the last has just one word.
    root_cause: Such a line is sent to be spread, although it has no gaps to share spaces between.
    failed_approach: >
      An early return in spread pads the word, but the line still takes a turn and so flips the side for the lines
      after it.
    repair: Send one-word lines down the same branch as the last line.
    broken:
      replace: number == len(lines) or len(words) == 1
      with: number == len(lines)
    attempt:
      - replace: number == len(lines) or len(words) == 1
        with: number == len(lines)
      - replace: count = len(words) - 1
        with: |-
          count = len(words) - 1
              if count == 0:
                  return words[0].ljust(width)
