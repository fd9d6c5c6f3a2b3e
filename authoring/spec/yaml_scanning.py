"""Two things that authors type, and that ruamel's scanner would refuse or cut up."""

import re
from typing import Any

from ruamel.yaml.scanner import Scanner
from ruamel.yaml.tokens import ScalarToken

from authoring import limits
from authoring.spec.python_values import expression

_HARMLESS_TAB = re.compile(r"\t[ \t]*(?=[#\n\0])|(?<=:)\t[ \t]*|(?<=: )\t[ \t]*")
_PYTHON_START = re.compile(r"[-+]?[\w.]*\(|b['\"]")
_PYTHON_TOKEN = re.compile(
    r"""'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*"|(?P<open>[(\[{])|(?P<close>[)\]}])|(?P<line>\n *(?=[^\s)\]}]))"""
    r"|(?P<comment>[ \t]+#.*)|(?P<stop>[,\n\0]|:\s)"
)


class LenientScanner(Scanner):
    """YAML allows a tab after a key, before a comment and at a line's end, but ruamel does not."""

    def scan_to_next_token(self) -> None:
        super().scan_to_next_token()
        while tab := _HARMLESS_TAB.match(self.reader.buffer, self.reader.pointer):
            self.reader.forward(len(tab[0]))
            super().scan_to_next_token()


class PythonScanner(LenientScanner):
    """Takes `(1, {2: '#'})` or `Fraction(1, 3)` as one unquoted scalar, whatever punctuation is inside."""

    def scan_plain(self) -> Any:
        text = self._python_ahead()
        if not text or expression(text) is None:
            return super().scan_plain()
        start = self.reader.get_mark()
        self.reader.forward(len(text))
        return ScalarToken(text, True, start, self.reader.get_mark())

    def _python_ahead(self) -> str:
        """The text up to where YAML would end a scalar, not counting what is inside brackets and quotes."""
        buffer, start, depth = self.reader.buffer, self.reader.pointer, 0
        for token in _PYTHON_TOKEN.finditer(buffer, start) if _PYTHON_START.match(buffer, start) else ():
            kind = token.lastgroup
            leaves_the_key = kind == "line" and len(token[0]) - 1 <= self.indent
            if (depth and leaves_the_key) or depth > limits.NESTING:
                break
            if not depth and kind not in (None, "open") and (self.flow_level or token[0] != ","):
                # A deeper line goes on with the scalar, as in folded prose.
                goes_on = kind == "line" and not leaves_the_key and not self.flow_level
                return "" if goes_on and buffer[token.end()] != "#" else str(buffer[start : token.start()].rstrip())
            depth += (kind == "open") - (kind == "close")
        return ""
