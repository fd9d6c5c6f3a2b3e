from hypothesis import strategies as st

inputs = st.tuples(st.text(st.characters(min_codepoint=32, max_codepoint=126), max_size=40))


def valid(line):
    return len(line) <= 40 and line.isascii() and line.isprintable()


def reference(line):
    fields, field = [], ""
    quoted, start, at = False, 0, 0
    while at < len(line):
        char = line[at]
        if quoted and line[at:at + 2] == '""':
            field += char
            at += 1
        elif char == '"' and (quoted or at == start):
            quoted = not quoted
        elif char == "," and not quoted:
            fields.append(field)
            field, start = "", at + 1
        else:
            field += char
        at += 1
    return None if quoted else fields + [field]
