title: A factor
category: Arithmetic
contract: Give any factor of n between 1 and n, both excluded, or None if n is prime.
relevance: Trial division stops at the square root.
faults:
  root-left-out:
    title: The square root is not tried
    abstract: The square of a prime is called prime.
    root_cause: The range ends before the square root.
    failed_approach: Going one past the root makes 2 its own factor.
    repair: End the range just after the square root.
    broken: {replace: "isqrt(n) + 1", with: "isqrt(n)"}
    attempt: {replace: "isqrt(n) + 1", with: "isqrt(n) + 2"}
