from hypothesis import strategies as st

pieces = st.sampled_from(["a", "bc", "-x", " ", " ", "'", '"', "\\", "#", "''", '"a b"', "'c d'"])
inputs = st.tuples(st.lists(pieces, max_size=10).map("".join))


def valid(line):
    return len(line) <= 200 and all(" " <= char <= "~" or char == "\t" for char in line)


def reference(line):
    words = []
    word, started, quote = "", False, None
    i = 0
    while i < len(line):
        char = line[i]
        i += 1
        if quote:
            if char == quote:
                quote = None
            elif quote == '"' and char == "\\" and line[i:i + 1] in ('"', "\\"):
                word += line[i]
                i += 1
            else:
                word += char
        elif char in " \t":
            if started:
                words.append(word)
            word, started = "", False
        elif char == "#" and not started:
            break
        elif char in "'\"":
            quote, started = char, True
        elif char == "\\":
            if i == len(line):
                raise ValueError("nothing to escape")
            word, started = word + line[i], True
            i += 1
        else:
            word, started = word + char, True
    if quote:
        raise ValueError("open quote")
    return words + [word] if started else words
