title: Where a relative link leads
category: Parsing
contract: page is a path that starts with "/". page and link have up to 200 characters each. A link that starts
  with "/" stands alone, an empty link stands for page, and any other follows the last "/" of page. In that path,
  drop empty and "." segments, and let ".." drop the segment before it, if there is one. Return "/" and the segments
  joined by "/". If any are left and the last segment of the path was empty, "." or "..", end with "/".
relevance: A wrong path breaks a link or leaves the site.
source: Model-written for the benchmarks.
faults:
  folder-slash:
    title: A folder loses its slash
    abstract: A folder loses its slash.
    root_cause: Only a typed slash is kept.
    failed_approach: Two dots name a folder too.
    repair: Keep it after all three.
    broken:
      replace: segments[-1] in ("", ".", "..")
      with: segments[-1] == ""
    attempt:
      replace: segments[-1] in ("", ".", "..")
      with: segments[-1] in ("", ".")
  above-root:
    title: A link climbs above the root
    abstract: A link climbs above the root.
    root_cause: Spare ".." segments are kept.
    failed_approach: Keeping the first segment stops too early.
    repair: Drop one if there is one.
    broken:
      replace: kept = kept[:-1]
      with: kept = kept[:-1] if kept else [".."]
    attempt:
      replace: kept = kept[:-1]
      with: kept = kept[:-1] or kept
