title: Ten-pin bowling card
category: Games
contract: >
  rolls has up to 25 integers from 0 to 10: the pins knocked down by each ball of a game that may be unfinished. A game
  has ten frames. A frame is one ball of 10 (a strike) or else two balls, which are a spare if they add up to 10. A
  frame scores its pins, plus the next two balls for a strike or the next ball for a spare. A strike in the tenth frame
  is followed by two bonus balls, and a spare there by one. Return the running total after each frame, stopping before
  the first frame whose score cannot be known yet. Raise ValueError if the two balls of a frame add up to more than 10,
  if the two bonus balls do so when the first of them is not 10, or if there are balls after the end of the game.
relevance: Lane displays show the running score after every ball.
raises: [ValueError]
source: Model-written for the benchmarks.
faults:
  last-frame:
    title: A good finish is rejected
    abstract: A game that ends with bonus balls is refused as too long.
    root_cause: The last frame is taken to use at most two balls.
    failed_approach: Always allowing three balls accepts an extra ball after an ordinary last frame.
    repair: Let the last frame use exactly the balls that it scores.
    broken:
      replace: at += needed
      with: at += 2
    attempt:
      replace: at += needed
      with: at += 3
