title: Tax in bands
category: Money
contract: 'Income is 0 to 10**12 cents. bands is a list of up to 8 [start, rate] with strictly rising starts from
  0 to 10**12, and rates of 0 to 10000 hundredths of a percent. The allowance, 0 to 10**12, is taken off the income
  first, but not below zero. Each band taxes the part from its start to the next start; the last has no end, and
  nothing is due below the first. Return the tax: the exact sum, rounded once to whole cents, with halves up.'
relevance: Tax that is a cent out fails reconciliation.
source: Model-written for the benchmarks.
faults:
  truncated:
    title: The tax is a cent low
    abstract: The tax is a cent low.
    root_cause: The sum is rounded down.
    failed_approach: round() takes halves to the even cent.
    repair: Round halves up.
    broken:
      replace: (total + 5000) // 10000
      with: total // 10000
    attempt:
      replace: (total + 5000) // 10000
      with: round(total / 10000)
  band-end:
    title: Income is taxed twice
    abstract: Income is taxed twice.
    root_cause: A band has no end.
    failed_approach: Ending it at the next start taxes money that was not earned.
    repair: End it at the lesser of the two.
    broken:
      replace: min(taxable, bands[index + 1][0])
      with: taxable
    attempt:
      replace: min(taxable, bands[index + 1][0])
      with: bands[index + 1][0]
