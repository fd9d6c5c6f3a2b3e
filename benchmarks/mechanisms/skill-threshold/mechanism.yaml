title: Quest reward
category: Game economy
contract: >
  A quest pays base coins. At skill 50 or more it pays a quarter more, rounded down. Each party member after the first
  takes 10 coins, but the reward is never below 0. Return the reward.
relevance: A threshold is one value in a wide range, so random tests pass over it.
source: Model-written for the benchmarks.
examples:
  - label: a skilled pair
    args: [900, 400, 2]
    expected: 490
faults:
  strict-threshold:
    title: The bonus starts one level late
    abstract: A player at skill 50 gets no bonus.
    root_cause: The skill test is strict.
    failed_approach: Lowering the bound to 49 pays the bonus a level early.
    repair: Pay the bonus from skill 50.
    broken:
      replace: skill >= 50
      with: skill > 50
    attempt:
      replace: skill >= 50
      with: skill >= 49
