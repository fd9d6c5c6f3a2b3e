title: Slugs for titles
category: Text
contract: Make a slug of each of up to 30 titles of up to 200 characters. Its words are the runs of ASCII letters
  and digits, in lower case, once apostrophes (U+0027) are deleted. Join them with "-", cut to width (1 to 200)
  characters and drop a final "-". An empty slug becomes "item". If an earlier title got that slug, add "-2", or
  the first of "-3", "-4" and so on that is free; this may pass the width. Return the slugs in order.
relevance: Two pages with one address hide each other.
source: Model-written for the benchmarks.
faults:
  cut-at-dash:
    title: A slug ends in a dash
    abstract: A slug ends in a dash.
    root_cause: The cut can fall after a dash.
    failed_approach: Stripping before the cut and one shorter loses a letter.
    repair: Strip after the cut.
    broken:
      replace: '[:width].rstrip("-")'
      with: '[:width]'
    attempt:
      replace: '[:width].rstrip("-")'
      with: .rstrip("-")[:width - 1]
  one-retry:
    title: Two titles share a slug
    abstract: Two titles share a slug.
    root_cause: Only one suffix is tried.
    failed_approach: Stopping at 3 fails the fourth title.
    repair: Try until one is free.
    broken:
      replace: 'while slug in slugs:'
      with: 'if slug in slugs:'
    attempt:
      replace: 'while slug in slugs:'
      with: 'while slug in slugs and number < 3:'
