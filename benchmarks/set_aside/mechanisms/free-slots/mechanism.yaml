title: Free time in a diary
category: Intervals
contract: Times are minutes from 0 to 10080. busy has up to 40 meetings [start, end], start before end, in any order;
  they may overlap. Each also blocks pad minutes (0 to 120) on both sides. Return, in order, each longest free [start,
  end] between opens and closes that lasts at least need minutes (1 to 10080). opens is not after closes.
relevance: A booking page must not offer time that is taken.
source: Model-written for the benchmarks.
faults:
  nested:
    title: Time inside a meeting is offered
    abstract: Time inside a meeting is offered.
    root_cause: A short meeting moves the cursor back.
    failed_approach: The opening time is not the only floor.
    repair: Never move the cursor back.
    broken:
      replace: max(cursor, end + pad)
      with: end + pad
    attempt:
      replace: max(cursor, end + pad)
      with: max(opens, end + pad)
  after-hours:
    title: A slot runs past closing
    abstract: A slot runs past closing.
    root_cause: A late meeting ends the slot.
    failed_approach: Closing time needs no padding.
    repair: Stop at the earlier of the two.
    broken:
      replace: min(start - pad, closes)
      with: start - pad
    attempt:
      replace: min(start - pad, closes)
      with: min(start, closes) - pad
