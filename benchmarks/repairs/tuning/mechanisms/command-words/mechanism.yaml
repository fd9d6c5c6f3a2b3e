title: Splitting a command line
category: Parsing
contract: >
  line has up to 200 printable ASCII characters or tabs. Return its list of words. Outside quotes, spaces and tabs
  separate words, and a backslash is dropped and makes the next character an ordinary part of the word. Single or double
  quotes enclose part of a word and are dropped; parts that touch form one word, and empty quotes alone give an empty
  word. Inside single quotes every character is literal. The same holds inside double quotes, except that a backslash
  followed by a double quote or a backslash stands for that second character. An unquoted, unescaped # where a new word
  would begin starts a comment, and the rest of the line is ignored; anywhere else, even just after empty quotes, it is
  ordinary. Raise ValueError for an unclosed quote, or for an unquoted backslash with nothing left to escape.
relevance: A command that is split wrongly runs with the wrong arguments.
raises: [ValueError]
source: Model-written for the benchmarks.
faults:
  hash-in-word:
    title: A word is cut at a hash sign
    abstract: An argument such as page#top ends the command.
    root_cause: Every unquoted hash sign starts a comment.
    failed_approach: Looking at the text collected so far overlooks a word that began with empty quotes.
    repair: Start a comment only when no word has begun.
    broken:
      replace: char == "#" and not started
      with: char == "#"
    attempt:
      replace: char == "#" and not started
      with: char == "#" and not word
