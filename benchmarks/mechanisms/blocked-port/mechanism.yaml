title: A user's port
category: Networks
contract: >
  A user's own port is 20000 plus the user's number times 7919, modulo 39000. Return the first port, from that one
  upwards, that is not taken.
relevance: The input that matters holds two values that the code computes.
source: Model-written for the benchmarks.
examples:
  - label: an ordinary input
    args: [1000, []]
    expected: 22000
faults:
  one-probe:
    title: A taken port is handed out
    abstract: When two ports in a row are taken, the second is returned.
    root_cause: Only one port is skipped.
    failed_approach: Looking one port ahead returns the first taken port instead.
    repair: Go on until a port is free.
    broken:
      replace: "while port in used:"
      with: "if port in used:"
    attempt:
      replace: "while port in used:"
      with: "if port in used and port + 1 not in used:"
