correct:
- |
  from fractions import Fraction
  import math

  def solve(income, allowance, bands):
      left, tax = income - allowance, Fraction(0)
      for start, rate in reversed(bands):
          if left > start:
              tax += Fraction((left - start) * rate, 10000)
              left = start
      return math.floor(tax + Fraction(1, 2))
- |
  from decimal import ROUND_HALF_UP, Decimal

  def solve(income, allowance, bands):
      rates = [0] + [rate for _, rate in bands]
      steps = [max(0, income - allowance - start) * (rate - before) for (start, rate), before in zip(bands, rates)]
      return int((Decimal(sum(steps)) / 10000).quantize(Decimal(1), ROUND_HALF_UP))
wrong:
- name: a float rate
  witness: '[100, 0, [[0, 1450]]]'
  code: |
    from fractions import Fraction
    import math

    def solve(income, allowance, bands):
        left, tax = income - allowance, Fraction(0)
        for start, rate in reversed(bands):
            if left > start:
                tax += (left - start) * (rate / 10000)
                left = start
        return math.floor(tax + Fraction(1, 2))
- name: rounds each band
  witness: '[2714, 389, [[157, 9163], [417, 165]]]'
  code: |
    def solve(income, allowance, bands):
        taxable = max(0, income - allowance)
        total = 0
        for index, (start, rate) in enumerate(bands):
            if taxable <= start:
                break
            end = taxable
            if index + 1 < len(bands):
                end = min(taxable, bands[index + 1][0])
            total += ((end - start) * rate + 5000) // 10000 * 10000
        return (total + 5000) // 10000
- name: Decimal's default rounding
  witness: '[1, 0, [[0, 5000]]]'
  code: |
    from decimal import ROUND_HALF_UP, Decimal

    def solve(income, allowance, bands):
        rates = [0] + [rate for _, rate in bands]
        steps = [max(0, income - allowance - start) * (rate - before) for (start, rate), before in zip(bands, rates)]
        return int((Decimal(sum(steps)) / 10000).quantize(Decimal(1)))
- name: a large number for no end
  witness: '[2000000000, 0, [[0, 100]]]'
  code: |
    def solve(income, allowance, bands):
        taxable = max(0, income - allowance)
        total = 0
        for index, (start, rate) in enumerate(bands):
            if taxable <= start:
                break
            end = min(taxable, 10**9)
            if index + 1 < len(bands):
                end = min(taxable, bands[index + 1][0])
            total += (end - start) * rate
        return (total + 5000) // 10000
- name: skips free bands
  witness: '[300, 0, [[0, 1000], [100, 0]]]'
  code: |
    def solve(income, allowance, bands):
        taxable = max(0, income - allowance)
        total = 0
        bands = [band for band in bands if band[1]]
        for index, (start, rate) in enumerate(bands):
            if taxable <= start:
                break
            end = taxable
            if index + 1 < len(bands):
                end = min(taxable, bands[index + 1][0])
            total += (end - start) * rate
        return (total + 5000) // 10000
- name: an epsilon
  witness: '[1, 0, [[0, 4995]]]'
  code: |
    def solve(income, allowance, bands):
        taxable = max(0, income - allowance)
        total = 0
        for index, (start, rate) in enumerate(bands):
            if taxable <= start:
                break
            end = taxable
            if index + 1 < len(bands):
                end = min(taxable, bands[index + 1][0])
            total += (end - start) * rate
        return int(total / 10000 + 0.501)
