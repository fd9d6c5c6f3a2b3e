# yaml-language-server: $schema=../mechanism.schema.json
# Replace every text that starts with "Starter:". `fm-author check` lists those that are left.
title: 'Starter: parcel postage'
category: 'Starter: shipping'
contract: >
  Starter: a parcel costs 300 cents up to 2,000 grams, and 120 more for each kilogram started after that.
  Express doubles the price. Return the price in cents.
relevance: 'Starter: say who is harmed when this rule goes wrong.'
repair_access: members  # or open, to publish the repair
# raises: [ValueError]  # the exceptions that the contract names
# tolerance: 1.0e-9  # floats are equal within this
# values: python  # keep tuples, sets and the like, rather than only JSON
examples:  # every variant has these
  - label: the heaviest parcel at the base price
    args: [2000, false]
    expected: 300
faults:  # `fm-author suggest NAME` proposes more
  started-kilo:
    title: 'Starter: a started kilogram is free'
    abstract: 'Starter: a parcel just over a step is charged too little.'
    root_cause: 'Starter: the weight is rounded down.'
    failed_approach: 'Starter: always adding one overcharges exact kilograms.'
    repair: 'Starter: round the weight up.'
    broken:  # an edit of the reference, or the name of a function in model.py
      replace: (grams + 999) // 1000
      with: grams // 1000
    attempt:  # the unsuccessful fix; it edits the reference too
      replace: (grams + 999) // 1000
      with: grams // 1000 + 1
