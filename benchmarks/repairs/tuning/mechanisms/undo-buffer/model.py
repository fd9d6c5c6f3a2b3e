from hypothesis import strategies as st


class Editor:
    def __init__(self, depth):
        self.depth = depth
        self.text = ""
        self.past = []
        self.future = []

    def _change(self, text):
        if text != self.text:
            self.past = (self.past + [self.text])[-self.depth:]
            self.future = []
            self.text = text
        return self.text

    def insert(self, position, piece):
        if position > len(self.text):
            raise IndexError("beyond the end")
        return self._change(self.text[:position] + piece + self.text[position:])

    def delete(self, position, count):
        if position > len(self.text):
            raise IndexError("beyond the end")
        return self._change(self.text[:position] + self.text[position + count:])

    def undo(self):
        if not self.past:
            return None
        self.future.append(self.text)
        self.text = self.past.pop()
        return self.text

    def redo(self):
        if not self.future:
            return None
        self.past.append(self.text)
        self.text = self.future.pop()
        return self.text


reference = Editor
inputs = st.tuples(st.integers(1, 4))
methods = {
    "insert": st.tuples(st.integers(0, 3), st.text("abc ", max_size=4)),
    "delete": st.tuples(st.integers(0, 4), st.integers(0, 4)),
    "undo": st.tuples(),
    "redo": st.tuples(),
}


def valid(args, calls):
    for name, *rest in calls:
        if name == "insert" and not (0 <= rest[0] <= 1000 and len(rest[1]) <= 20):
            return False
        if name == "delete" and not (0 <= rest[0] <= 1000 and 0 <= rest[1] <= 1000):
            return False
    return 1 <= args[0] <= 20 and len(calls) <= 50
