"""The words for each kind of slip. `{new}` is the broken code, and `{old}`, for a repair alone, the reference's."""

from typing import NamedTuple

REPLACE = "Use {old} in place of {new}."


class Cause(NamedTuple):
    root_cause: str
    repair: str = REPLACE


CAUSES = {
    "boundary": Cause("{new} decides wrongly when the two sides are equal.", "Move the boundary: test {old}."),
    "equality": Cause("{new} does not hold for the same range of values as the rule does.", "Test {old}, not {new}."),
    "opposite": Cause("{new} compares the wrong way round.", "Turn the comparison round: {old}."),
    "half-range": Cause("{new} checks only one end of the range.", "Check both ends: {old}."),
    "truthiness": Cause("{new} goes by truthiness, which lumps together values that differ.", "Test exactly: {old}."),
    "shifted-limit": Cause("The limit in {new} is off by one.", "Compare with the true limit: {old}."),
    "connective": Cause("{new} joins its conditions in the wrong way.", "Join them as in {old}."),
    "dropped-condition": Cause("{new} is not the whole condition: one case is overlooked.", "Complete it: {old}."),
    "dropped-negation": Cause("The sense of {new} is inverted.", "Put the negation back: {old}."),
    "single-branch": Cause("{new} is used in every case, though one needs another value.", "Tell them apart: {old}."),
    "wrong-operation": Cause("{new} combines its operands with the wrong operation."),
    "dropped-operand": Cause("{new} lacks one term of the formula.", "Put the term back: {old}."),
    "swapped-operands": Cause("The operands in {new} are the wrong way round.", "Swap them: {old}."),
    "rounding-mode": Cause("{new} rounds the wrong way when the division is not exact.", "Round down with {old}."),
    "regrouped": Cause("{new} does its operations in the wrong order.", "Group them as {old}."),
    "clamped-difference": Cause("{new} loses the sign of a negative difference.", "Keep the sign: {old}."),
    "early-limit": Cause("{new} limits or rounds a part of the value, not the whole.", "Apply it last: {old}."),
    "off-by-one": Cause("{new} is off by one."),
    "overwritten": Cause("{new} discards the value that was built up so far.", "Accumulate with {old}."),
    "shifted-amount": Cause("The amount in {new} is off by one."),
    "unit-step": Cause("{new} moves by one, whatever the real amount is.", "Use the amount: {old}."),
    "lookalike": Cause("{new} calls a function that is like the right one, but acts differently.", "Call {old}."),
    "unwrapped-call": Cause("{new} uses a raw value that needs one more step first.", "Restore the step: {old}."),
    "dropped-argument": Cause("{new} leaves an argument out, and so falls back on a default.", "Pass it: {old}."),
    "swapped-arguments": Cause("Two arguments in {new} have changed places.", "Pass them as in {old}."),
    "wrong-end": Cause("{new} works from the wrong end, so items come in the wrong order."),
    "first-match-only": Cause("{new} stops after the first match.", "Handle every match: {old}."),
    "lost-repeats": Cause("{new} takes equal items only once.", "Keep the repeats: {old}."),
    "wrong-format": Cause("{new} pads or rounds a value wrongly.", "Format it as {old}."),
    "dropped-part": Cause("{new} leaves out a part of the text.", "Write all of it: {old}."),
    "truncated-loop": Cause("{new} misses the item at one end.", "Go through every item: {old}."),
    "reordered-loop": Cause("{new} takes the items in the wrong order.", "Keep their order: {old}."),
    "shifted-range": Cause("{new} starts or stops one step away from where it should.", "Count with {old}."),
    "shifted-index": Cause("{new} picks the wrong position."),
    "dropped-entry": Cause("{new} lacks an entry.", "List them all: {old}."),
    "swapped-entries": Cause("Two entries of {new} have changed places.", "Order them as {old}."),
    "reversed-key": Cause("One part of the key {new} sorts in the wrong direction.", "Sort by {old}."),
    "wrong-number": Cause("A number in {new} is wrong."),
    "wrong-scale": Cause("A number in {new} is of the wrong size."),
    "needless-condition": Cause("{new} leaves out an empty or zero argument, to which the rule also applies."),
    "tidied-argument": Cause("{new} throws away a part of the argument that matters.", "Remove {new}."),
    "wrong-default": Cause("{new} has the wrong constant."),
    "wrong-text": Cause("The text in {new} is not quite the right one."),
    "wrong-pattern": Cause("The pattern in {new} does not match quite the right texts."),
    "wrong-field": Cause("{new} reads the wrong field.", "Read {old}."),
    "wrong-variable": Cause("{new} reads the wrong variable."),
    "swapped-statements": Cause("{new} runs too early, before a step that must come first.", "Put {old} before {new}."),
    "wrong-jump": Cause("{new} is the wrong way to end this round of the loop."),
    "single-pass": Cause("{new} acts at most once, though once is not always enough.", "Repeat the step: {old}."),
    "split-chain": Cause("{new} is tested even after an earlier case has applied.", "Chain the cases with {old}."),
    "joined-chain": Cause("{new} is skipped whenever the case before it applies.", "Test it on its own: {old}."),
    "dedented": Cause("{new} runs outside the block that it belongs to.", "Indent {new} into the block above it."),
    "indented": Cause("{new} runs inside a block that it is no part of.", "Move {new} out, to after the block."),
    "early-exit": Cause("A {new} ends the loop while there is still work to do.", "Remove that {new}."),
    "hoisted-reset": Cause(
        "{new} runs only once, so each round starts with what the last one left.", "Move {new} into the loop."
    ),
}
