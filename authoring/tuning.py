"""Every weight and allowance of the search. `python -m benchmarks.ablation` shows what each heuristic pays.

Allowances are in tries. One try is about the cost of making an input and running a small reference on it.
"""

from typing import Literal

Heuristic = Literal[
    "constants",
    "climbing",
    "planting",
    "substitution",
    "drift",
    "stretching",
    "enlarging",
    "pairs",
    "value-traits",
]

# What work costs, in tries.
STEPS_PER_TRY = 300
MUTANT_CALL = 0.12
CHOICES_PER_TRY = 5

# The search of the reference. A program with more blocks than this gets more tries, in proportion.
SMALL_PROGRAM_BLOCKS = 14
DRAWS = 100
FEWEST_DRAWS = 20
DRAWING = 12_000
ENOUGH_DRAWS = 30
EXPLORE = 1300
HUNT = 500
PATIENCE, LEAST_PATIENCE = 400, 100
HUNT_PER_WEIGHT = 60
FAR_HUNT = 1500
ROUNDING_HUNT = 4000
DRIFT = 1600
ENLARGE = 800
RATED = 36
EASY_SHARE = 0.5
# Rating one input against the mutants may cost this much. Past it, the mutation score is taken over a sample of them.
RATING = 250
FEWEST_SCORED = 300

# A package gives many mechanisms, which share helpers. Each gets a sample of the mutants, and at most this many times a
# small program's tries.
PACKAGE_SIZE = 1.5
PACKAGE_LINES = 100
PACKAGE_MUTANTS = 250
# How many ordinary and far inputs a mutant may outlive before it is left to the hunt.
PACKAGE_PATIENCE, PACKAGE_FAR_PATIENCE = 40, 4

# The search of one fault.
NEEDLE = 70_000
QUOTA = 1200
WITNESS = 600
FAILING_WANTED = 10
CONTROLS_WANTED = 5
RATED_PER_CLASS = 6
SPARES_PER_CLASS = 6
HANG_PROOFS = 4

# A visible check's arguments may be this many times as long as a long draw's, within these numbers of characters.
READABLE_GROWTH = 2
READABLE = (80, 400)

# Hidden checks.
ORDINARY_CHECKS = 30
KILLERS = 3
HITS_PER_BOUNDARY = 2
PAIR_CHECKS = 90
PAIR_OPTIONS = 1200
STRETCHED_BASES = 3
# Where `valid` sets no bound, inputs stop here, so that a right repair that is slower than the reference passes.
OPEN_NUMBER = 10**6
OPEN_LENGTH: dict[type, int] = {list: 120, dict: 120, str: 300}

# How often the search makes each kind of move.
CLIMB = 0.25
DISPLACE = 1000
RENEW = 0.05
WALK_ON = 0.2
SUBSTITUTE = 0.15
PLANT = 0.2

REDRAW = 0.01
FRESH_DRAW = 0.15
CLIMB_FROM_ELSEWHERE = 0.3
FAR_DRAW = 0.1
DESCEND = 0.55
DESCEND_INTO_RECORD = 0.9
KEEP_SORTED = 0.9
STACKED_MUTATIONS = (1, 1, 1, 2, 2, 3)
SMALLNESS = (0.05, 0.25, 0.6)

# The relative weights of the mutators and of the kinds of draw, in inputs/.
NUMBER_MUTATORS = {
    **{"drawn": 5, "donated": 12, "nudge": 18, "near_constant": 16, "near_multiple": 7},
    **{"near_sibling": 11, "with_sibling": 6, "special_number": 12, "any_number": 13},
}
TEXT_MUTATORS = {
    **{"drawn": 9, "donated": 12, "sibling_text": 9, "constant_text": 5, "number_in_text": 20},
    **{"write_piece": 19, "cut_or_repeat": 11, "change_tokens": 12, "splice_text": 7},
}
ENUM_MUTATORS = {"drawn": 16, "donated": 2, "constant_text": 1, "write_piece": 1}
LIST_MUTATORS = {
    **{"drawn": 5, "donated": 10, "insert_item": 21, "insert_twin": 21, "drop_items": 15},
    **{"shuffle_items": 7, "splice_items": 7, "repeat_items": 5, "change_column": 9},
}
RECORD_MUTATORS = {"drawn": 2, "donated": 2, "swap_fields": 3}
DICT_MUTATORS = {"drawn": 5, "donated": 10, "drop_key": 21, "add_key": 47, "shuffle_keys": 17}
CHOICE_MUTATORS = {"change_choice": 12, "redraw_tail": 2, "drop_item": 2, "insert_item": 4}
DRIFT_MOVES = {"far": 3, "grow": 3, "extreme": 1, "mutate": 3}
INTEGER_DRAWS = {"bound": 6, "constant": 12, "earlier": 10, "fresh": 72}
CHARACTER_DRAWS = {"constant": 13, "earlier": 15, "unusual": 3, "plain": 69}
