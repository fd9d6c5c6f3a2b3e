title: Vending machine coin unit
category: Retail
contract: >
  Machine(each) has a cash box with each (0 to 100) coins of every value 50, 20, 10 and 5. insert(coin) holds the coin
  apart from the box and returns the total held; any other value raises ValueError and changes nothing. cancel() gives
  back the held coins, as a list in the order of insertion. buy(price) returns "more money" if less than price is held.
  Otherwise it works out the change from the box and the held coins together, always taking the largest available coin
  that does not exceed what is still owed, and never going back on a choice. If that does not end exactly, it returns
  "no change". A refused purchase changes nothing. A successful one moves the held coins to the box, removes the change,
  and returns it as a list, largest coin first. takings() returns the value of the box, without held coins. coin and
  price are integers from 1 to 500, and there are at most 50 calls.
relevance: A machine whose count drifts from its cash box promises change that it cannot pay.
raises: [ValueError]
source: Model-written for the benchmarks.
faults:
  refused-sale:
    title: A refused sale alters the cash count
    abstract: After a sale is refused for lack of change, the takings are wrong.
    root_cause: The trial payout works on the real cash box.
    failed_approach: Dropping the held coins after a refusal keeps the customer's money.
    repair: Work on a copy, and keep it only if the sale succeeds.
    broken:
      replace: box = dict(self.box)
      with: box = self.box
    attempt:
      - replace: box = dict(self.box)
        with: box = self.box
      - replace: return "no change"
        with: |
          self.held = []
          return "no change"
