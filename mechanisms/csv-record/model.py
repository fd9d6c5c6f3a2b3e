import re

from hypothesis import strategies as st

FIELD = re.compile(r' *(?:"((?:[^"]|"")*)" *|([^",]*))(,|$)')

plain = st.sampled_from(["", " ", "a", "id", "red fox", " tea "])
enclosed = st.text('ab ,"', max_size=4).map(lambda text: '"' + text.replace('"', '""') + '"')
cells = plain | enclosed | enclosed.map(" {} ".format) | st.text('a "', max_size=4)
inputs = st.tuples(st.lists(cells, max_size=4).map(",".join))


def valid(line):
    return re.fullmatch('[A-Za-z ,"]*', line) is not None


def reference(line):
    fields, position = [], 0
    while True:
        match = FIELD.match(line, position)
        if match is None:
            raise ValueError("malformed field")
        quoted, bare, separator = match.groups()
        if quoted is None:
            fields.append(bare.rstrip() or None)
        else:
            fields.append(quoted.replace('""', '"'))
        if not separator:
            return fields
        position = match.end()
