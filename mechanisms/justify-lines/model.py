import re

from hypothesis import strategies as st


def with_width(lines):
    widest = max((len(" ".join(words)) for words in lines), default=1)
    return st.tuples(st.just(lines), st.integers(widest, widest + 6))


words = st.sampled_from(["a", "of", "we", "ink", "set", "type", "press"])
inputs = st.lists(st.lists(words, min_size=1, max_size=4), max_size=5).flatmap(with_width)


def valid(lines, width):
    return 1 <= width <= 10_000 and all(
        words and len(" ".join(words)) <= width and all(re.fullmatch("[!-~]+", word) for word in words)
        for words in lines
    )


def spread(words, width, from_right):
    count = len(words) - 1
    each, spare = divmod(width - sum(map(len, words)), count)
    gaps = [each + 1] * spare + [each] * (count - spare)
    if from_right:
        gaps.reverse()
    return words[0] + "".join(" " * gap + word for gap, word in zip(gaps, words[1:]))


def reference(lines, width):
    rows, from_right = [], False
    for number, words in enumerate(lines, 1):
        if number == len(lines) or len(words) == 1:
            rows.append(" ".join(words).ljust(width))
        else:
            rows.append(spread(words, width, from_right))
            from_right = not from_right
    return rows
