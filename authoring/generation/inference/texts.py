"""Shapes of strings: one of a few words, fields with a separator, a layout, or characters of an alphabet."""

import re
import string
from collections.abc import Sequence
from dataclasses import replace

from authoring.generation.inference.facts import BALANCED, with_facts
from authoring.generation.inference.literals import literal
from authoring.generation.inference.ranges import length_range
from authoring.generation.inference.scalars import integers
from authoring.generation.inference.shape import Place, Shape, between, choice, span

_SEPARATORS = ("\n", ", ", " ", ",", ";", "/", ":", "-", ".", "_")
_CLASSES = {"a-z": string.ascii_lowercase, "A-Z": string.ascii_uppercase, "0-9": string.digits}
_CLOSED_ALPHABETS = {
    r"\bhex": string.hexdigits,
    r"roman": "IVXLCDMivxlcdm",
    r"\bdna|nucleo": "ACGTacgt",
    r"\brna": "ACGUacgu",
    r"binary|\bbits?\b": "01",
    r"octal": string.octdigits,
}
HAS_SYNTAX = (
    r"\b(format|expression|encoded|decod|pars(e|ing)|notation|url|path|e-?mail|address|version (number|string)|date"
    r"|time\b|duration|fraction|templat|serializ|equation|formula|camel|snake)"
)
GIVEN_ALPHABET = (
    r"\b(string|word|text)s? of (\w+[ -]){0,3}(letters|digits)|(is|are) separated by spaces|by (a )?single space"
)
"""Said of the input even where the function answers a question about it."""
LIMITED_ALPHABET = (
    GIVEN_ALPHABET
    + r"|(only|consist\w* of|made( up)? of) (\w+[ -]){0,2}(letters|digits|characters)|(letters|digits) only"
    r"|(given|takes?|of) (an? )?lower-? ?case|\b(binary|hex\w*|roman|dna|rna) "
)
_ROMAN = "M{0,3}(CM|CD|D?C{0,3})(XC|XL|L?X{0,3})(IX|IV|V?I{0,3})"
_CLASS_WORDS = {"a-z": "lowercase letters", "A-Z": "capital letters", "0-9": "digits"}
_COMMON = "aA1 ._-"
_MOST_SHOWN, _MOST_REUSED, _MOST_LAYOUTS, _MOST_LISTED = 3, 8, 12, 12


def texts(values: Sequence[str], place: Place) -> Shape:
    shape = (
        _options(values, place)
        or _numerals(values, place)
        or _roman_numerals(values, place)
        or (_layouts(values, place) if place.clues.is_presumed else None)
        or _fields(values, place)
        or _layouts(values, place)
        or _characters(values, place)
    )
    has_brackets = any(char in value for value in values for char in "([{")
    is_question = place.clues.is_predicate and not place.is_strict
    return with_facts(shape, [BALANCED], values, place) if has_brackets and not is_question else shape


def _options(values: Sequence[str], place: Place) -> Shape | None:
    different = list(dict.fromkeys(values))
    words = [value for value in different if value]
    related = [options for options in place.clues.option_sets if set(options) & set(words)]
    is_quoted = [re.search(f"""['"`]{re.escape(word.lower())}['"`]""", place.clues.text) for word in words]
    known = {option for options in related for option in options}
    unknown = [word for word, quoted in zip(words, is_quoted) if word not in known and not quoted]
    is_letters = all(len(word) == 1 and word.isalnum() for word in words)
    # A miss or two, such as an example of an unknown option, doesn't make it free text.
    if related and 3 * len(unknown) <= len(words) and not (is_letters and unknown):
        others = [each for options in related for each in options if each]
        described = [each for each in others if each.lower() in place.clues.text]
        is_open = place.clues.is_library and not described and len(others) <= _MOST_LISTED
        return choice([*different, *(others if is_open else described)], place)
    are_symbols = place.depth > 0 and len(words) > 1 and not re.search(r"[\w()\[\]{}<>]", "".join(words))
    # A library's tests often use one text with many settings.
    do_recur = len(values) >= 4 * len(different) and (
        place.depth or (len(different) > 1 and not place.clues.is_library)
    )
    if not words or are_symbols or do_recur:
        return choice(different, place)
    return None


def listed_options(values: Sequence[str], place: Place) -> Shape | None:
    """The options, if the description names most of the examples', and so says what the text may be."""
    words = set(filter(None, values))
    if not any(words.intersection(options) for options in place.clues.option_sets):
        return None
    named = [each for each in words if re.search(rf"(?<!\w){re.escape(each.lower())}(?!\w)", place.clues.text)]
    return _options(values, place) if 2 * len(named) > len(words) and all(map(str.isidentifier, named)) else None


def _numerals(values: Sequence[str], place: Place) -> Shape | None:
    width = len(values[0]) if any(re.match(r"0\d", value) for value in values) else 0
    spelling = f"{{:0{width}}}" if width else "{}"
    if not all(re.fullmatch("-?[0-9]{1,18}", value) and spelling.format(int(value)) == value for value in values):
        return None
    if not place.depth and closed_alphabet(set("".join(values)), place):
        return None
    number = integers([int(value) for value in values], place.derived("int({})"))
    spelled = f"{place.expression} == {spelling!r}.format(int({place.expression}))"
    is_numeral = f"re.fullmatch('-?[0-9]+', {place.expression})"
    conditions = (is_numeral, spelled, *number.conditions)
    return Shape(f"{number.strategy}.map({spelling!r}.format)", conditions, f"{number.words}, written as a string")


def _roman_numerals(values: Sequence[str], place: Place) -> Shape | None:
    if place.clues.say("roman") and all(value and re.fullmatch(_ROMAN, value) for value in values):
        shape = _matching(_ROMAN, place, "a Roman numeral")
        return Shape(f"{shape.strategy}.filter(bool)", (f"len({place.expression}) > 0", *shape.conditions), shape.words)
    return None


def _matching(pattern: str, place: Place, words: str) -> Shape:
    condition = f"re.fullmatch({pattern!r}, {place.expression})"
    return Shape(f"st.from_regex({pattern!r}, fullmatch=True)", (condition,), words)


def _fields(values: Sequence[str], place: Place) -> Shape | None:
    filled = [value for value in values if value]
    for separator in _SEPARATORS:
        rows = [value.split(separator) for value in filled]
        is_between_fields = 2 * sum(len(row) > 1 and all(row) for row in rows) >= len(rows)
        has_digits = all(re.search(r"\d", value) for value in filled)
        is_plain = all(field.isalnum() for row in rows for field in row)
        is_record = len(set(map(len, rows))) == 1 and has_digits and is_plain and separator not in ", "
        if is_between_fields and (separator.isspace() or is_plain):
            fields_place = place.derived(f"{{}}.split({separator!r})")
            if is_record:
                fields_place = replace(fields_place, depth=place.depth + 1)
            fields = place.infer([tuple(row) for row in rows] if is_record else rows, fields_place)
            strategy, condition = f"{fields.strategy}.map({separator!r}.join)", fields.condition
            words = f"a string laid out like {max(filled[:_MOST_SHOWN], key=len)!r}"
            if not is_record:
                kinds = _in_words({char for row in rows for field in row for char in field}, is_sample=True)
                between_words = "a space" if separator == " " else repr(separator)
                words = f"a string of words made of {kinds}, with {between_words} between"
            if len(filled) < len(values):
                return Shape(
                    f"({strategy} | st.just(''))", (f"(not {place.expression} or {condition})",), words + ", or empty"
                )
            return Shape(strategy, fields.conditions, words)
    return None


def _layouts(values: Sequence[str], place: Place) -> Shape | None:
    """The examples with other letters and digits, for a syntax that can't be learned from so few."""
    is_mixed = any(re.search(r"[^A-Za-z\s]|[a-z][A-Z]", value) and len(_runs(value)) > 1 for value in values)
    is_mixed = is_mixed and any(re.search("[A-Za-z0-9]", value) for value in values)
    has_syntax = place.clues.say(HAS_SYNTAX) and not place.clues.is_predicate
    if not is_mixed or not (has_syntax or place.is_strict):
        return None
    layouts = {"".join(_run_pattern(run, place) for run in _runs(value)): value for value in values}
    if place.clues.is_library and len(layouts) > _MOST_LAYOUTS and not place.is_strict:
        return None  # the search finds more by varying so many examples freely
    shown = " or ".join(map(repr, list(layouts.values())[:_MOST_SHOWN]))
    shown += " and so on" if len(layouts) > _MOST_SHOWN else ""
    return _matching("|".join(layouts), place, f"a string laid out like {shown}")


def _runs(value: str) -> list[str]:
    return re.findall(r"[a-z]+|[A-Z]+|[0-9]+|.", value, re.DOTALL)


def _run_pattern(run: str, place: Place) -> str:
    is_keyword = re.search(rf"""['"][^'"\n]*\b{re.escape(run)}\b[^'"\n]*['"]""", place.clues.code)
    if run.isascii() and run.isdigit():
        return f"[{'0' if run[0] == '0' else '1'}-{max(run[0], '9' if len(run) == 1 else run[0])}]" + _digits(run[1:])
    if not (run.isascii() and run.isalpha()) or is_keyword or closed_alphabet(set(run), place):
        return re.escape(run)
    return ("[a-z]" if run.islower() else "[A-Z]") + (f"{{1,{len(run)}}}" if len(run) > 1 else "")


def _digits(run: str) -> str:
    return "[0-9]" * len(run) if len(run) < 2 else f"[0-9]{{{len(run)}}}"


def _characters(values: Sequence[str], place: Place) -> Shape:
    seen = set("".join(values))
    closed = closed_alphabet(seen, place)
    is_whole_alphabet = sum(map(len, values)) >= 6 * len(seen) and sum(map(str.isalnum, seen)) <= 5
    is_sample = not (closed or is_whole_alphabet or place.is_strict or seen == set("01"))
    # A library must keep what it does with any character that its text doesn't rule out.
    is_free = is_sample and place.clues.is_library and not place.clues.say(LIMITED_ALPHABET)
    seen |= set(_COMMON if is_free else "")
    classes = [name for name, members in _CLASSES.items() if is_sample and seen & set(members)]
    seen |= {char for char in closed if any(char in members and seen & set(members) for members in _CLASSES.values())}
    lengths = [len(value) for value in values]
    is_fixed = len(set(lengths)) == 1 and (len(set(values)) > 4 or (lengths[0] == 1 and not closed))
    low, high = (lengths[0],) * 2 if is_fixed else length_range(lengths, place)
    are_names = place.depth > 0 and not place.clues.is_library and _are_plain_words(values)
    low = max(low, min(*lengths, 2)) if are_names else low
    # Draws keep to the letters seen and a few more, so that they repeat. The search then tries the rest.
    drawn = "".join(sorted(seen.union(*(_CLASSES[name][: 2 if high > 1 else 6] for name in classes))))
    others = "".join(sorted(seen.difference(*(_CLASSES[name] for name in classes))))
    ranges, others = (" -~", re.sub("[ -~]", "", others)) if is_free else ("".join(classes), others)
    alphabet = "[" + ranges + re.sub(r"[]\[\\^&~|-]", r"\\\g<0>", others) + "]"
    strategy = f"st.text({drawn!r}, min_size={low}, max_size={high})"
    if (place.depth or place.clues.is_library) and not is_fixed:
        different = list(dict.fromkeys(values))
        strategy = f"(st.sampled_from({literal(different[:: len(different) // (_MOST_REUSED + 1) + 1])}) | {strategy})"
    conditions = (
        between(low, f"len({place.expression})", high),
        f"re.fullmatch({alphabet + '*'!r}, {place.expression})",
    )
    kinds = "characters" if is_free else _in_words(seen, is_sample)
    words = f"a string of {span(low, high)} {kinds}"
    if are_names:
        strategy += ".map(lambda word: word[:1] + word[1:].lower())"
        rest = f"{place.expression}[1:]"
        return Shape(strategy, (*conditions, f"{rest} == {rest}.lower()"), f"{words}, with any capital first")
    return Shape(
        strategy, conditions, words if high > 1 or low < 1 else f"one character, from {_in_words(seen, is_sample)}"
    )


def _are_plain_words(values: Sequence[str]) -> bool:
    """Names such as `Diana` don't vouch for `dIANa` or `D`."""
    has_names = any(value.istitle() and len(value) > 1 for value in values)
    return has_names and all(value[1:] == value[1:].lower() for value in values)


def _in_words(seen: set[str], is_sample: bool) -> str:
    """If `is_sample`, a letter or a digit stands for all of its kind."""
    classes = [name for name, members in _CLASSES.items() if is_sample and seen & set(members)]
    others = "".join(sorted(seen.difference(" ", *(_CLASSES[name] for name in classes))))
    kinds = [*(_CLASS_WORDS[name] for name in classes), *(["spaces"] if " " in seen else [])]
    if others:
        kinds.append(f"characters from {literal(others)}" if len(others) <= 2 * _MOST_LISTED else "other characters")
    *first, last = kinds or ["characters"]
    return f"{', '.join(first)} and {last}" if first else last


def closed_alphabet(seen: set[str], place: Place) -> str:
    """The alphabet that the description names, if the examples keep to it."""
    alphanumeric = set(filter(str.isalnum, seen))
    fitting = (each for cue, each in _CLOSED_ALPHABETS.items() if alphanumeric <= set(each) and place.clues.say(cue))
    return min(fitting, key=len, default="")
