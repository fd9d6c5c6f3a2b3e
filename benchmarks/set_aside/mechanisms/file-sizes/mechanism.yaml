title: A file size for people
category: Text
contract: 'size is 0 to 10**18 bytes and base is 1000 or 1024. Below base, return the number, a space and "B". Otherwise
  divide by the lowest power of base for which the exact quotient, rounded to one decimal with halves up, is below
  base. Return that number, without a final ".0", a space, and the unit: kB, MB, GB, TB, PB or EB for 1000, and
  KiB, MiB, GiB, TiB, PiB or EiB for 1024.'
relevance: Sizes such as "1000 kB" look like bugs.
source: Model-written for the benchmarks.
faults:
  rollover:
    title: A size reads 1000 kB
    abstract: A size reads 1000 kB.
    root_cause: The unit is chosen before rounding.
    failed_approach: A fixed 1000 is wrong for binary units.
    repair: Compare the rounded number with the base.
    broken:
      replace: tenths < base * 10
      with: size < divisor * base
    attempt:
      replace: tenths < base * 10
      with: tenths < 10000
  rounding:
    title: A size is a tenth low
    abstract: A size is a tenth low.
    root_cause: The quotient is cut.
    failed_approach: round() takes halves to even.
    repair: Round halves up.
    broken:
      replace: (size * 20 + divisor) // (divisor * 2)
      with: size * 10 // divisor
    attempt:
      replace: (size * 20 + divisor) // (divisor * 2)
      with: round(size * 10 / divisor)
