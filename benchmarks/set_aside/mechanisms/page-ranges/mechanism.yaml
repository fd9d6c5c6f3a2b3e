title: Pages to print
category: Parsing
contract: A document has 1 to 500 pages. text, of up to 100 characters, is items with commas between them. Spaces
  (U+0020) round an item are ignored, and an empty item is skipped. An item is N, N-M, N- (to the last page) or
  -M (from page 1), in ASCII digits. Raise ValueError for anything else, for a 0, and for N-M with N above M. Return
  the pages that exist, each once, in the order of first mention.
relevance: A print dialogue that misreads a range wastes paper.
source: Model-written for the benchmarks.
faults:
  repeats:
    title: A page prints twice
    abstract: A page prints twice.
    root_cause: Repeats are kept.
    failed_approach: Looking at the last page finds only neighbours.
    repair: Look at every page so far.
    broken:
      replace: page not in pages
      with: page > 0
    attempt:
      replace: page not in pages
      with: pages[-1:] != [page]
  open-end:
    title: A range past the end is refused
    abstract: A range past the end is refused.
    root_cause: An open range ends before it starts.
    failed_approach: One page is not the rest.
    repair: End it no earlier than it starts.
    broken:
      replace: max(first, count)
      with: count
    attempt:
      replace: max(first, count)
      with: first
