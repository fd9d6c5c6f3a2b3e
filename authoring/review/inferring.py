"""A first Hypothesis strategy, as source text, from published arguments."""

from typing import Any

from authoring.mining.shapes import Shape

_MOST_CHOICES = 12


def inferred_inputs(arguments: list[list[object]]) -> str:
    options = [
        "st.tuples(\n" + "".join(f"    {_strategy(Shape(column))},\n" for column in zip(*group)) + ")"
        for length in sorted(set(map(len, arguments)))
        if (group := [args for args in arguments if len(args) == length])
    ]
    return " | ".join(options)


def _strategy(shape: Shape) -> str:
    options = []
    for kind in (bool, int, float, str, list, dict, type(None)):
        values: list[Any] = [value for value in shape.seen if type(value) is kind]
        if not values:
            continue
        if kind in (int, float):
            options.append(f"st.{'integers' if kind is int else 'floats'}({min(values)}, {max(values)})")
        elif kind is str:
            options.append(_texts(values))
        elif kind is list:
            options.append(_lists(shape, values))
        elif kind is dict:
            options.append(_dicts(shape, values))
        else:
            options.append("st.booleans()" if kind is bool else "st.none()")
    return " | ".join(options)


def _alphabet(texts: list[str]) -> str:
    return repr("".join(sorted(set("".join(texts)))))


def _texts(texts: list[str]) -> str:
    distinct = sorted(set(texts))
    # Random text would rarely be a name, a date or an expression, so only text of few characters is made up.
    if len(distinct) <= _MOST_CHOICES or len(set("".join(texts))) > 8:
        return f"st.sampled_from({distinct[:60]!r})"
    return f"st.text({_alphabet(texts)}, min_size={min(map(len, texts))}, max_size={max(map(len, texts))})"


def _lists(shape: Shape, lists: list[list[Any]]) -> str:
    if shape.records:
        return " | ".join(f"st.tuples({', '.join(map(_strategy, parts))})" for parts in shape.records.values())
    if not shape.item:
        return "st.just([])"
    sizes = f"min_size={min(map(len, lists))}, max_size={max(map(len, lists))}"
    item = shape.item
    widths = set(map(len, item.seen)) if item.kinds in ({str}, {list}) and not item.records else set()
    is_grid = len(widths) > 1 and all(len(set(map(len, rows))) <= 1 for rows in lists)
    if is_grid:
        cell = f"st.text({_alphabet(item.texts)}" if item.texts else f"st.lists({_strategy(item.item or item)}"
        row = f"{cell}, min_size=width, max_size=width)"
        return f"st.integers({min(widths)}, {max(widths)}).flatmap(lambda width: st.lists({row}, {sizes}))"
    return f"st.lists({_strategy(item)}, {sizes})" + ".map(sorted)" * shape.is_sorted


def _dicts(shape: Shape, dicts: list[dict[str, object]]) -> str:
    if shape.key and shape.entry:
        return f"st.dictionaries({_strategy(shape.key)}, {_strategy(shape.entry)}, min_size={min(map(len, dicts))})"

    def fields(is_required: bool) -> str:
        chosen = {key: each for key, each in shape.fields.items() if (key in shape.required) == is_required}
        return "{" + ", ".join(f"{key!r}: {_strategy(each)}" for key, each in chosen.items()) + "}"

    optional = f", optional={fields(False)}" * (len(shape.required) < len(shape.fields))
    return f"st.fixed_dictionaries({fields(True)}{optional})"
