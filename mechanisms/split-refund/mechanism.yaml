# yaml-language-server: $schema=../mechanism.schema.json
title: A refund shared between payments
category: Billing and payments
contract: >
  paid maps payment names, of the letters a to z, to the positive number of cents that each paid. amount, 0 or more, is
  the refund in cents. Cents are whole numbers of any size. Raise ValueError if it exceeds the total paid. Otherwise a
  payment's exact share is amount times its cents over the total, and it first gets the whole cents of that share. The
  cents still left go, one each, to the payments whose shares have the largest fractions. Between equal fractions the
  larger payment comes first, and between equal payments the name that is first alphabetically. Return an object that
  maps every name in paid to its refund, 0 included; it is empty if paid is.
relevance: Refunds to several cards and vouchers have to add up to the cent and come out the same on every run.
scope: A stipulated largest-remainder rule, not that of any payment provider.
source: Model-written.
group: apportionment
checks: 10
examples:
  - label: three equal payments and one spare cent
    args: [100, {cash: 500, card: 500, voucher: 500}]
    expected: {cash: 33, card: 34, voucher: 33}
  - label: equal fractions favour the larger payment
    args: [2, {bank: 100, card: 300}]
    expected: {bank: 0, card: 2}
  - label: more than was paid
    args: [401, {bank: 100, card: 300}]
    expected: 'raised ValueError'
faults:
  independent-rounding:
    title: The shares do not add up to the refund
    abstract: The payments together get back a cent or two more or less than the refund.
    root_cause: Each share is rounded to the nearest cent without regard to the others.
    failed_approach: >
      Booking the difference to the largest payment makes the sum agree, but can move a cent to or from a payment that
      the fractions do not pick.
    repair: Round every share down and hand out the missing cents in order of fraction, size and name.
    broken: rounded_shares
    attempt: balanced_shares
  entry-order:
    title: Ties follow the order of entry
    abstract: The same payments, listed in another order, can get different refunds.
    root_cause: The queue for spare cents is sorted by fraction alone, so equal fractions keep the key order of paid.
    failed_approach: Breaking ties by name makes the result steady, but lets a smaller payment go ahead of a larger one.
    repair: Add the payment's size, descending, and then its name to the sort key.
    broken:
      replace: (-fractions[name], -paid[name], name)
      with: -fractions[name]
    attempt:
      replace: (-fractions[name], -paid[name], name)
      with: (-fractions[name], name)
  whole-percent:
    title: Shares come from whole percentages
    abstract: Large refunds are shared unevenly and can fall short by many cents.
    root_cause: Each payment's part of the total is cut to a whole percentage before it is applied to the refund.
    failed_approach: >
      Basis points shrink the error, but the ratio is still cut short before use, and cents still go astray.
    repair: Multiply the refund by the payment first, and divide by the total once.
    broken:
      replace: divmod(amount * cents, total)
      with: divmod(amount * (cents * 100 // total), 100)
    attempt:
      replace: divmod(amount * cents, total)
      with: divmod(amount * (cents * 10000 // total), 10000)
  refund-limit:
    title: The limit is the largest single payment
    abstract: A refund that the payments cover together is refused if none covers it alone.
    root_cause: The guard compares the refund with the largest payment.
    failed_approach: The new guard looks at the total but demands that something remain, so a full refund is refused.
    repair: Refuse only an amount strictly above the sum of the payments.
    broken:
      replace: amount > total
      with: amount > max(paid.values(), default=0)
    attempt:
      replace: amount > total
      with: amount >= total
