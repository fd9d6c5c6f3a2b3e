title: Pass mark
category: Grading
contract: A score from 0 to 9 passes if it is at least 5. Return whether it passes.
relevance: A wrong threshold fails people who passed.
checks: 4
examples:
  - label: the lowest score
    args: [0]
    expected: false
faults:
  exact-mark:
    title: The pass mark itself fails
    abstract: A score of 5 fails.
    root_cause: The comparison is strict.
    failed_approach: Lowering the mark passes a score of 4.
    repair: Pass a score that equals the mark.
    broken:
      replace: score >= 5
      with: score > 5
    attempt:
      replace: score >= 5
      with: score > 3
