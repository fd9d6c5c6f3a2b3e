correct:
- |
  from collections import Counter

  def solve(expenses):
      net = Counter()
      for payer, cents, sharers in expenses:
          net[payer] += cents
          for i, who in enumerate(sharers):
              net[who] -= (cents + len(sharers) - 1 - i) // len(sharers)
      return [[who, net[who]] for who in sorted(sorted(net), key=net.get, reverse=True) if net[who]]
- |
  def solve(expenses):
      moves = [(payer, cents) for payer, cents, _ in expenses]
      for _, left, sharers in expenses:
          for waiting, who in zip(range(len(sharers), 0, -1), sharers):
              part = -(-left // waiting)
              left -= part
              moves.append((who, -part))
      debts = {(-sum(amount for other, amount in moves if other == who), who) for who, _ in moves}
      return [[who, -debt] for debt, who in sorted(debts) if debt]
wrong:
- name: spare cents by name
  witness: '[[["cy", 1, ["bo", "ann"]]]]'
  code: |
    def solve(expenses):
        balances = {}
        for payer, cents, sharers in expenses:
            balances[payer] = balances.get(payer, 0) + cents
            share, extra = divmod(cents, len(sharers))
            for place, sharer in enumerate(sorted(sharers)):
                owed = share + 1 if place < extra else share
                balances[sharer] = balances.get(sharer, 0) - owed
        rows = [[person, balance] for person, balance in balances.items() if balance != 0]
        rows.sort(key=lambda row: (-row[1], row[0]))
        return rows
- name: ties ignore case
  witness: '[[["cy", 2, ["a", "B"]]]]'
  code: |
    def solve(expenses):
        balances = {}
        for payer, cents, sharers in expenses:
            balances[payer] = balances.get(payer, 0) + cents
            share, extra = divmod(cents, len(sharers))
            for place, sharer in enumerate(sharers):
                owed = share + 1 if place < extra else share
                balances[sharer] = balances.get(sharer, 0) - owed
        rows = [[person, balance] for person, balance in balances.items() if balance != 0]
        rows.sort(key=lambda row: (-row[1], row[0].lower()))
        return rows
- name: a cent is noise
  witness: '[[["cy", 1, ["bo"]]]]'
  code: |
    def solve(expenses):
        balances = {}
        for payer, cents, sharers in expenses:
            balances[payer] = balances.get(payer, 0) + cents
            share, extra = divmod(cents, len(sharers))
            for place, sharer in enumerate(sharers):
                owed = share + 1 if place < extra else share
                balances[sharer] = balances.get(sharer, 0) - owed
        rows = [[person, balance] for person, balance in balances.items() if abs(balance) > 1]
        rows.sort(key=lambda row: (-row[1], row[0]))
        return rows
- name: rounds each share
  witness: '[[["cy", 1, ["ann", "bo"]]]]'
  code: |
    def solve(expenses):
        moves = [(payer, cents) for payer, cents, _ in expenses]
        for _, left, sharers in expenses:
            for waiting, who in zip(range(len(sharers), 0, -1), sharers):
                part = round(left / waiting)
                left -= part
                moves.append((who, -part))
        debts = {(-sum(amount for other, amount in moves if other == who), who) for who, _ in moves}
        return [[who, -debt] for debt, who in sorted(debts) if debt]
- name: through dollars
  witness: '[[["cy", 29, ["bo"]]]]'
  code: |
    def solve(expenses):
        balances = {}
        for payer, cents, sharers in expenses:
            cents = int(cents / 100 * 100)
            balances[payer] = balances.get(payer, 0) + cents
            share, extra = divmod(cents, len(sharers))
            for place, sharer in enumerate(sharers):
                owed = share + 1 if place < extra else share
                balances[sharer] = balances.get(sharer, 0) - owed
        rows = [[person, balance] for person, balance in balances.items() if balance != 0]
        rows.sort(key=lambda row: (-row[1], row[0]))
        return rows
- name: trims names
  witness: '[[["cy ", 5, ["bo"]]]]'
  code: |
    from collections import Counter

    def solve(expenses):
        net = Counter()
        for payer, cents, sharers in expenses:
            net[payer.strip()] += cents
            for i, who in enumerate(sharers):
                net[who] -= (cents + len(sharers) - 1 - i) // len(sharers)
        return [[who, net[who]] for who in sorted(sorted(net), key=net.get, reverse=True) if net[who]]
