title: Token bucket rate limiter
category: Networking
contract: >
  Bucket(capacity, period) starts full, with capacity tokens (1 to 1,000). While it is not full, it earns one token
  for each period milliseconds (1 to 60,000), and progress towards the next token carries over between calls.
  Whenever it is full, that progress is zero. wait(millis) lets 0 to 10**7 milliseconds pass and returns the number of
  tokens. take(count), for 0 to 1,000, raises ValueError if count exceeds the capacity. Otherwise it removes count
  tokens and returns 0, or, if there are too few, changes nothing and returns the milliseconds until there will be
  enough. resize(capacity) sets a new capacity (1 to 1,000), discards tokens above it, and returns the number of
  tokens. All numbers are integers, and there are at most 50 calls.
relevance: A limiter that earns tokens early lets clients exceed their agreed rate.
raises: [ValueError]
source: Model-written for the benchmarks.
faults:
  banked-time:
    title: An idle bucket refills too soon
    abstract: After a quiet spell, the first token spent comes back early.
    root_cause: Progress towards a token survives while the bucket is full.
    failed_approach: Clearing it only on overflow misses a bucket that is exactly full.
    repair: Clear the progress whenever the tokens reach the capacity.
    broken:
      replace: self.tokens, self.progress = self.capacity, 0
      with: self.tokens = self.capacity
    attempt:
      replace: self.tokens >= self.capacity
      with: self.tokens > self.capacity
