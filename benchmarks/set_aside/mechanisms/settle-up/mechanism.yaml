title: Settling shared costs
category: Money
contract: 'expenses has up to 30 [payer, cents, sharers]: a name, 0 to 10**12, and 1 to 12 different names. A name
  is any text of 1 to 20 characters. Each sharer owes an equal whole number of cents, and the cents left over go
  one each to the first sharers as listed. Return [name, paid minus owed] for everyone whose balance is not zero,
  from the highest balance to the lowest, and on a tie by name in code point order.'
relevance: Shared bills must add up to the cent.
source: Model-written for the benchmarks.
faults:
  lost-cents:
    title: Balances do not add up
    abstract: Balances do not add up.
    root_cause: The cents left over are dropped.
    failed_approach: One sharer should not pay them all.
    repair: Give one each to the first sharers.
    broken:
      replace: share + 1 if place < extra else share
      with: share
    attempt:
      replace: share + 1 if place < extra else share
      with: share + extra if place == 0 else share
  ties:
    title: Equal balances change places
    abstract: Equal balances change places.
    root_cause: Ties keep their order of entry.
    failed_approach: Reversing the whole key reverses the names too.
    repair: Order ties by name.
    broken:
      replace: 'key=lambda row: (-row[1], row[0])'
      with: 'key=lambda row: -row[1]'
    attempt:
      replace: 'key=lambda row: (-row[1], row[0])'
      with: 'key=lambda row: (row[1], row[0]), reverse=True'
