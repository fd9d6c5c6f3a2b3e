# yaml-language-server: $schema=../mechanism.schema.json
title: A score board that remembers its ranking
category: Games
contract: >
  ScoreBoard(size), with size at least 1, starts with no players. Players are any text, and are ranked by highest total
  and then by name, in order of character codes. add(player, points) adds any whole number of points, 0 or negative too,
  to the player's total, which starts at 0 for one who is not on the board, and returns the new total. remove(player)
  takes the player off the board and returns their total. top() returns the list of the first size players, or of all if
  there are fewer. rank(player) returns the player's place among all, from 1. remove and rank raise KeyError, and change
  nothing, for a player who is not on the board.
relevance: A cached answer that one path forgets to clear is wrong only after a particular order of calls.
scope: A stipulated board in one thread, with no shared places.
source: Model-written.
raises: [KeyError]
examples:
  - label: a player overtakes another
    args: [[1], [[add, bo, 2], [add, ann, 1], [top], [add, ann, 1], [rank, bo]]]
    expected: [2, 1, [bo], 2, 2]
faults:
  removed-but-ranked:
    title: A removed player keeps a place
    abstract: After a removal, the board can still list the player and count them in others' ranks.
    root_cause: Removing a player leaves the remembered ranking in place.
    failed_approach: Forgetting the ranking only when the player was in the top leaves lower ranks out of date.
    repair: Forget the ranking on every removal.
    broken:
      replace: &removal |
        total = self.totals.pop(player)
        self.ranking = None
        return total
      with: return self.totals.pop(player)
    attempt:
      replace: *removal
      with: |
        total = self.totals.pop(player)
        if player in self.top():
            self.ranking = None
        return total
    examples:
      - label: a player below the top is removed
        args: [[1], [[add, ann, 3], [add, bo, 2], [add, cy, 1], [top], [remove, bo], [rank, cy]]]
  gains-only:
    title: Only a gain moves a player
    abstract: A penalty, or a new player with no points, can go unnoticed in the ranking.
    root_cause: The remembered ranking is cleared only for positive points.
    failed_approach: Clearing it for any points but 0 still misses a player who joins with none.
    repair: Forget the ranking on every call of add.
    broken:
      replace: &addition |
        self.ranking = None
        return self.totals[player]
      with: |
        if points > 0:
            self.ranking = None
        return self.totals[player]
    attempt:
      replace: *addition
      with: |
        if points:
            self.ranking = None
        return self.totals[player]
  truncated-ranking:
    title: Asking for the top loses the rest
    abstract: The rank of a player outside the top can fail once the top has been asked for.
    root_cause: The remembered ranking itself is cut down to the board's size.
    failed_approach: Giving a missing player the place after the top is right for only one of them.
    repair: Return a slice and leave the ranking whole.
    broken: &cut
      replace: return self.standings()[:self.size]
      with: |
        self.ranking = self.standings()[:self.size]
        return list(self.ranking)
    attempt:
      - *cut
      - replace: return self.standings().index(player) + 1
        with: return (self.standings() + [player]).index(player) + 1
    examples:
      - label: the third player is ranked after the top one is shown
        args: [[1], [[add, ann, 3], [add, bo, 2], [add, cy, 1], [top], [rank, cy]]]
