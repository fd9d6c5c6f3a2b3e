import re

FIELD = re.compile(r'"((?:[^"]|"")*)"(?!")([^,]*)|(?!")()([^,]*)')


def solve(line: str) -> list[str] | None:
    fields, at = [], 0
    while at <= len(line):
        if not (match := FIELD.match(line, at)):
            return None
        fields.append((match[1] or "").replace('""', '"') + (match[2] or match[4] or ""))
        at = match.end() + 1
    return fields
