"""A Failure Map reproducer. It needs only the Python standard library."""

import sys

N = 1
__stdout__, sys.stdout = sys.stdout, sys.stderr  # print() goes to standard error


SIDES = ((1, 1, 0), (2, 0, 1), (4, -1, 0), (8, 0, -1))


def is_wall(grid, y, x, outside):
    if 0 <= y < len(grid) and 0 <= x < len(grid[0]):
        return grid[y][x] == "#"
    return outside


def solve(grid, same_oob):
    masks = [[-1] * len(line) for line in grid]
    for y, line in enumerate(grid):
        for x, tile in enumerate(line):
            if tile == "#":
                masks[y][x] = sum(
                    bit for bit, dy, dx in SIDES if is_wall(grid, y + dy, x + dx, same_oob)
                )
    return masks


def run_checks(solve, checks, names=dict(globals())):
    import json, sys

    class NotJSON(BaseException):
        pass

    def unpack(value, depth=0):
        if depth > 100 or (isinstance(value, dict) and not all(isinstance(key, str) for key in value)):
            raise NotJSON
        if isinstance(value, dict):
            return {key: unpack(item, depth + 1) for key, item in value.items()}
        if isinstance(value, (list, tuple)) or hasattr(value, "__next__"):
            return [unpack(item, depth + 1) for item in value]
        return value

    def is_reserved(value):
        text = value.replace("returned the text ", "") if isinstance(value, str) else ""
        raised = text.startswith("raised ") and text[7:].isidentifier()
        return raised or text in ("did not return", "returned non-JSON")

    def as_result(value):
        try:
            value = json.loads(json.dumps(value, ensure_ascii=False, allow_nan=False).encode())
        except (TypeError, ValueError):
            return "returned non-JSON"
        return "returned the text " + value if is_reserved(value) else value

    def outcome(function, args, on_raise=id):
        try:
            return as_result(unpack(function(*json.loads(json.dumps(args)))))
        except NotJSON:
            return "returned non-JSON"
        except BaseException as error:
            on_raise(error)
            return "raised " + type(error).__name__

    def equal(actual, expected):
        if isinstance(actual, list) and isinstance(expected, list):
            return len(actual) == len(expected) and all(map(equal, actual, expected))
        if isinstance(actual, dict) and isinstance(expected, dict):
            return actual.keys() == expected.keys() and all(equal(actual[k], expected[k]) for k in actual)
        return isinstance(actual, bool) == isinstance(expected, bool) and actual == expected

    def explain(error):
        if isinstance(error, KeyboardInterrupt):
            raise error
        if isinstance(error, (NameError, AttributeError)):
            sys.excepthook(type(error), error, error.__traceback__)

    def check(label, args, expected):
        actual = outcome(solve, args, explain)
        return {"check": label, "actual": actual, "expected": expected, "passed": equal(actual, expected)}

    globals().update(names)  # so that the code above may use any name
    observations = [check(*row) for row in checks]
    passed = all(observation["passed"] for observation in observations)
    sys.stdout = __stdout__
    print(json.dumps({"observations": observations, "passed": passed}, ensure_ascii=False))
    return 0 if passed else 1


cases = [
 [
  ('two walls, one above the other', [['#', '#'], False], [[4], [1]]),
  ('a door is not a wall', [['#D'], False], [[0, -1]]),
  ('a single wall inside a solid border', [['#'], True], [[15]]),
  ('fault site north offset #1', [['#', '.'], True], [[11], [-1]]),
  ('fault site north offset #2',
   [['##~','###','#~#','~~~'],True],
   [[15,13,-1],[15,11,14],[9,-1,3],[-1,-1,-1]]),
  ('partial repair boundary #1',
   [['~.###','DDD~D','#~#.#','..#~~','DD~.~','#~#.#'],True],
   [[-1,-1,3,11,11],[-1,-1,-1,-1,-1],[8,-1,4,-1,2],[-1,-1,1,-1,-1],[-1,-1,-1,-1,-1],[12,-1,4,-1,6]]),
  ('control #1', [['######'], False], [[2, 10, 10, 10, 10, 8]]),
  ('control #2',
   [['.#~.','D~.D','.#~D','~.DD','##DD'],False],
   [[-1,0,-1,-1],[-1,-1,-1,-1],[-1,0,-1,-1],[-1,-1,-1,-1],[2,8,-1,-1]]),
 ],
 [
  ('two walls, one above the other', [['#', '#'], False], [[4], [1]]),
  ('a door is not a wall', [['#D'], False], [[0, -1]]),
  ('a single wall inside a solid border', [['#'], True], [[15]]),
  ('fault site north offset #1', [['#', '.'], True], [[11], [-1]]),
  ('fault site north offset #2',
   [['#~~~~','DD##.','##.##'],False],
   [[0,-1,-1,-1,-1],[-1,-1,2,12,-1],[2,8,-1,3,8]]),
  ('fault site north offset #3',
   [['.D','.~','#~','#~','#.','D#'],True],
   [[-1,-1],[-1,-1],[12,-1],[13,-1],[9,-1],[-1,6]]),
  ('partial repair boundary #1',
   [['##','D~','#~','~#','~#','#D','~.'],True],
   [[11,11],[-1,-1],[8,-1],[-1,6],[-1,3],[8,-1],[-1,-1]]),
  ('control #1', [['.########'], False], [[-1, 2, 10, 10, 10, 10, 10, 10, 8]]),
 ],
 [
  ('two walls, one above the other', [['#', '#'], False], [[4], [1]]),
  ('a door is not a wall', [['#D'], False], [[0, -1]]),
  ('a single wall inside a solid border', [['#'], True], [[15]]),
  ('fault site north offset #1', [['#', '.'], True], [[11], [-1]]),
  ('fault site north offset #2', [['##~', '##~', '~~D'], True], [[15, 13, -1], [11, 9, -1], [-1, -1, -1]]),
  ('fault site north offset #3',
   [['#~~~~','#~~#D','DD##.','##.##'],False],
   [[4,-1,-1,-1,-1],[1,-1,-1,4,-1],[-1,-1,2,13,-1],[2,8,-1,3,8]]),
  ('partial repair boundary #1',
   [['~.###','DDD~D','#~#.#','..#~~','DD~.~','#~#.#'],True],
   [[-1,-1,3,11,11],[-1,-1,-1,-1,-1],[8,-1,4,-1,2],[-1,-1,1,-1,-1],[-1,-1,-1,-1,-1],[12,-1,4,-1,6]]),
  ('control #1', [['.########'], True], [[-1, 7, 15, 15, 15, 15, 15, 15, 15]]),
 ],
 [
  ('two walls, one above the other', [['#', '#'], False], [[4], [1]]),
  ('a door is not a wall', [['#D'], False], [[0, -1]]),
  ('a single wall inside a solid border', [['#'], True], [[15]]),
  ('fault site north offset #1', [['#', '.'], True], [[11], [-1]]),
  ('fault site north offset #2',
   [['##','D~','#~','~#','~#','#D','~.'],True],
   [[11,11],[-1,-1],[8,-1],[-1,6],[-1,3],[8,-1],[-1,-1]]),
  ('partial repair boundary #1',
   [['~.###','DDD~D','#~#.#','..#~~','DD~.~'],True],
   [[-1,-1,3,11,11],[-1,-1,-1,-1,-1],[8,-1,4,-1,2],[-1,-1,1,-1,-1],[-1,-1,-1,-1,-1]]),
  ('control #1', [['#######'], True], [[15, 15, 15, 15, 15, 15, 15]]),
  ('control #2',
   [['#..','~~#','~DD','~~#','DD~'],False],
   [[0,-1,-1],[-1,-1,0],[-1,-1,-1],[-1,-1,0],[-1,-1,-1]]),
 ],
 [
  ('two walls, one above the other', [['#', '#'], False], [[4], [1]]),
  ('a door is not a wall', [['#D'], False], [[0, -1]]),
  ('a single wall inside a solid border', [['#'], True], [[15]]),
  ('fault site north offset #1', [['#', '.'], True], [[11], [-1]]),
  ('partial repair boundary #1',
   [['.D','.~','#~','#~','#.','D#'],True],
   [[-1,-1],[-1,-1],[12,-1],[13,-1],[9,-1],[-1,6]]),
  ('control #1', [['####D'], True], [[15, 15, 15, 13, -1]]),
  ('control #2', [['######'], False], [[2, 10, 10, 10, 10, 8]]),
  ('control #3', [['~', '.', '~', '#', 'D'], True], [[-1], [-1], [-1], [10], [-1]]),
 ],
]
raise SystemExit(run_checks(solve, cases[N - 1]))
