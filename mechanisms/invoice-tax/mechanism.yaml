# yaml-language-server: $schema=../mechanism.schema.json
title: Invoice with a discount and several tax rates
category: Billing and payments
contract: >
  lines is a list of [quantity, unit price in cents, tax rate in percent]; a negative quantity is a return. discount is
  a percentage from 0 to 100. All are whole numbers, and prices and rates are 0 or more, with no upper limit. A line's
  amount is quantity times price, and its net is that amount less its discount, which is rounded to whole cents line by
  line. The nets of each tax rate are added up, and the tax on that sum is rounded once. All rounding is to the nearest
  cent, with halves away from zero. Return an object with subtotal (the sum of the nets), taxes (a [rate, tax] pair for
  every rate that occurs in lines, even if its tax is 0, lowest rate first) and total (subtotal plus all taxes). No
  lines give 0, an empty list and 0.
relevance: An invoice that is one cent away from the buyer's own calculation fails automatic matching and is paid late.
scope: A stipulated rule in whole cents, not the tax law of any country.
source: Model-written.
checks: 10
examples:
  - label: two lines share one rounding of tax
    args: [[[1, 105, 10], [1, 105, 10]], 0]
    expected: {subtotal: 210, taxes: [[10, 21]], total: 231}
  - label: a discounted sale and a return
    args: [[[2, 500, 20], [-1, 100, 5]], 10]
    expected: {subtotal: 810, taxes: [[5, -5], [20, 180]], total: 985}
faults:
  tax-per-line:
    title: Tax is rounded on every line
    abstract: An invoice with several lines at one rate can show tax that is a cent or more out.
    root_cause: Each line's tax is rounded by itself, and the rounding errors add up.
    failed_approach: >
      Rounding once for sales and once for returns mends invoices without returns, but a rate that has both is still
      rounded twice.
    repair: Sum all the nets of a rate, whatever their sign, before taking the percentage.
    broken:
      replace: percent_of(sum(nets[rate]), rate)
      with: sum(percent_of(net, rate) for net in nets[rate])
    attempt:
      replace: taxes = [[rate, percent_of(sum(nets[rate]), rate)] for rate in sorted(nets)]
      with: |-
        taxes = []
            for rate in sorted(nets):
                sales = sum(net for net in nets[rate] if net > 0)
                returns = sum(net for net in nets[rate] if net < 0)
                taxes.append([rate, percent_of(sales, rate) + percent_of(returns, rate)])
  half-to-even:
    title: Half cents go to the even neighbour
    abstract: Some discounts and taxes that end in exactly half a cent come out a cent too small in size.
    root_cause: Python's round sends a half to the nearest even number.
    failed_approach: >
      Adding a half and rounding down suits sales, but moves a negative half towards zero, so a return no longer
      cancels its sale.
    repair: Round the magnitude half up, then put the sign back.
    broken:
      replace: |-
        size = (abs(cents) * percent + 50) // 100
            return -size if cents < 0 else size
      with: return round(cents * percent / 100)
    attempt:
      replace: |-
        size = (abs(cents) * percent + 50) // 100
            return -size if cents < 0 else size
      with: return (cents * percent + 50) // 100
  unit-discount:
    title: The discount is rounded for each unit
    abstract: Lines with several units get a discount that can be several cents out.
    root_cause: The discount on one unit is rounded and then multiplied by the quantity, along with its rounding error.
    failed_approach: >
      Charging the remaining percentage of the whole line rounds the net instead of the discount, so a half cent goes
      the other way.
    repair: Round the discount on the line's whole amount and subtract it.
    broken:
      replace: amount - percent_of(amount, discount)
      with: amount - quantity * percent_of(price, discount)
    attempt:
      replace: amount - percent_of(amount, discount)
      with: percent_of(amount, 100 - discount)
  tax-before-discount:
    title: Tax is charged on the price before the discount
    abstract: A discount lowers the subtotal but leaves the tax where it was.
    root_cause: Each rate's tax is taken from the undiscounted amounts.
    failed_approach: >
      Discounting the rounded tax comes close, but rounds at other points than the contract does and can still be a
      cent out.
    repair: Use the discounted nets as the tax base.
    broken:
      replace: percent_of(sum(nets[rate]), rate)
      with: percent_of(sum(q * p for q, p, r in lines if r == rate), rate)
    attempt:
      replace: taxes = [[rate, percent_of(sum(nets[rate]), rate)] for rate in sorted(nets)]
      with: |-
        taxes = []
            for rate in sorted(nets):
                full = percent_of(sum(q * p for q, p, r in lines if r == rate), rate)
                taxes.append([rate, full - percent_of(full, discount)])
  rate-order:
    title: Tax rates appear in the order of the lines
    abstract: The tax summary changes order when the same lines are entered in another order.
    root_cause: The summary follows the order in which each rate was first seen.
    failed_approach: Sorting the rates as text gives a steady order, but puts 10 and 20 ahead of 5.
    repair: Sort the rates as numbers.
    broken:
      replace: sorted(nets)
      with: nets
    attempt:
      replace: sorted(nets)
      with: sorted(nets, key=str)
