title: One move of mancala
category: Games
contract: >
  board has 14 seed counts, each from 0 to 72. Player 0 owns the pits at 0 to 5 and the store at 6; player 1 owns the
  pits at 7 to 12 and the store at 13. player (0 or 1) empties their own pit number pit (0 to 5, counted from their
  first), or ValueError is raised if it has no seeds. The seeds are sown one by one into the following places, wrapping
  round and skipping only the opponent's store. If the last seed lands in one of the player's pits that was empty just
  before it landed, and the opposite pit (12 minus the index) has seeds, both pits are emptied into the player's store.
  If after that either player's six pits are all empty, the game ends, and each player's remaining seeds go to their own
  store. Return [new board, next player], where the next player is None if the game has ended, the same player if the
  last seed landed in their store, and otherwise the opponent.
relevance: A game server that misjudges a capture awards the match to the wrong player.
raises: [ValueError]
source: Model-written for the benchmarks.
faults:
  wrong-capture:
    title: Seeds are captured from the wrong side
    abstract: A last seed in an empty pit of the opponent captures the mover's own seeds.
    root_cause: The capture does not check whose pit the last seed reached.
    failed_approach: Checking only the upper end of the row is enough for the first player alone.
    repair: Capture only when the last pit is in the mover's row.
    broken:
      replace: first <= at < store
      with: at != store
    attempt:
      replace: first <= at < store
      with: at < store and at != 6
