from collections import deque

from hypothesis import strategies as st

STREAM = "ab|cd|efg|hij|klmnop|qr"


@st.composite
def connections(draw):
    first = draw(st.sampled_from([0, 58, 63]))
    events = []
    for _ in range(draw(st.sampled_from([6, 4, 8]))):
        kind = draw(st.sampled_from(["segment"] * 6 + ["line", "read", "resize", "wait", "skip", "reset"]))
        if kind == "segment":
            start = draw(st.sampled_from([0, 2, 4, 6, 1, 3, 5, 8, -1]))
            text = STREAM[max(start, 0):][:draw(st.sampled_from([2, 1, 3, 4, 0]))]
            text = text.upper() if draw(st.integers(0, 3)) == 3 else text
            events.append([kind, (first + start) % 64, text, draw(st.integers(0, 5)) == 5])
        elif kind == "reset":
            events.append([kind, (first + draw(st.integers(-1, 4))) % 64])
        else:
            events.append([kind] if kind in ("line", "skip") else [kind, draw(st.integers(1, 6))])
    events += [[kind] for kind in draw(st.sampled_from([[], ["line"], ["skip", "line", "line"]]))]
    return 6, first, draw(st.sampled_from([8, 4, 12])), draw(st.sampled_from([2, 1, 4])), events


def part(number, text, last=False):
    return ["segment", number, text, last]


# Corners of the contract that random draws seldom reach.
CORNERS = [
    [part(1, "b"), part(5, "f"), part(3, "d"), part(7, "h"), part(2, "CDEFG")],
    [part(1, "b"), part(3, "d"), part(6, "g"), part(6, "", True), part(8, "i")],
    [part(1, "bcde"), part(2, "C"), part(0, "aa", True), ["read", 9], ["read", 1]],
    [["wait", 2], part(1, "b"), ["wait", 2], part(3, "d"), ["wait", 2], ["wait", 1], part(5, "f")],
    [part(0, "abc"), ["line"], ["read", 2], part(3, "|d"), ["line"]],
    [part(2, "", True), part(0, "ab"), ["reset", 2], ["reset", 3]],
    [part(5, "", True), part(0, "ab", True), part(2, "c")],
    [part(0, "abcd"), part(35, "x"), part(36, "x"), part(62, "yzab")],
    [part(1, "b"), part(4, "", True), ["wait", 5], part(0, "a")],
    [part(1, "b"), part(63, "zab")],
    [part(0, "ab|cd"), ["read", 1], ["line"]],
    [part(0, "abc", True), part(1, "b")],
    [part(1, "b"), part(4, "e"), part(1, "bc"), part(7, "h")],
]
inputs = st.sampled_from(CORNERS).map(lambda events: (6, 0, 12, 4, events)) | connections()


def is_event(modulus, kind, *rest):
    if kind == "segment":
        number, text, last = rest
        return (
            type(number) is int and 0 <= number < modulus and type(last) is bool
            and isinstance(text, str) and text.isascii() and len(text) <= modulus // 4
        )
    if kind in ("line", "skip"):
        return not rest
    (amount,) = rest
    if kind == "reset":
        return type(amount) is int and 0 <= amount < modulus
    is_positive = type(amount) is int and amount >= 1
    return is_positive and (kind in ("read", "wait") or kind == "resize" and amount <= min(modulus // 4, 1000))


def valid(bits, first, capacity, max_runs, events):
    return (
        4 <= bits <= 32 and 0 <= first < 2**bits and 1 <= capacity <= min(2**bits // 4, 1000) and max_runs >= 1
        and all(is_event(2**bits, *event) for event in events)
    )


REPORTED_RUNS = 3
RUN_LIFETIME = 5


class Run:
    def __init__(self, start, text, touched):
        self.start, self.text, self.touched = start, text, touched

    @property
    def end(self):
        return self.start + len(self.text)

    def meets(self, other):
        return self.start <= other.end and other.start <= self.end

    def absorb(self, older):
        before = self.text[:max(0, older.start - self.start)]
        after = self.text[max(0, older.end - self.start):]
        self.start, self.text = min(self.start, older.start), before + older.text + after


class HeldRuns:
    def __init__(self, limit):
        self.limit, self.runs, self.timers = limit, {}, deque()

    def add(self, run):
        met = [older for older in self.runs.values() if run.meets(older)]
        for older in met:
            run.absorb(older)
            del self.runs[older.start]
        self.runs[run.start] = run
        self.timers.append(run)

    def take(self, position):
        run = self.runs.pop(position, None)
        return run.text if run else ""

    def shed(self):
        if len(self.runs) > self.limit:
            del self.runs[max(self.runs)]

    def cut(self, position):
        self.runs = {start: run for start, run in self.runs.items() if start < position}
        for run in self.runs.values():
            run.text = run.text[:position - run.start]

    def expire(self, now):
        while self.timers and now - self.timers[0].touched >= RUN_LIFETIME:
            run = self.timers.popleft()
            if self.runs.get(run.start) is run:
                del self.runs[run.start]

    def spans(self):
        return [(run.start, run.end) for run in reversed(self.runs.values())]


class ReadBuffer:
    def __init__(self):
        self.text, self.consumed, self.searched = "", 0, 0

    @property
    def end(self):
        return self.consumed + len(self.text)

    def take(self, count):
        taken, self.text = self.text[:count], self.text[count:]
        self.consumed += len(taken)
        return taken

    def line_length(self):
        index = self.text.find("|", max(0, self.searched - self.consumed))
        self.searched = self.end if index < 0 else self.consumed + index + 1
        return index + 1


class Receiver:
    def __init__(self, bits, first, capacity, max_runs):
        self.modulus, self.first, self.capacity = 2**bits, first, capacity
        self.buffer, self.held = ReadBuffer(), HeldRuns(max_runs)
        self.edge, self.final = capacity, None
        self.now, self.owes_ack, self.is_aborted = 0, False, False

    def position(self, number):
        half = self.modulus // 2
        return self.buffer.end + (number - self.first - self.buffer.end + half) % self.modulus - half

    def number(self, position):
        return (self.first + position) % self.modulus

    def expected_number(self):
        return self.number(self.buffer.end + self.is_complete())

    def is_complete(self):
        return self.buffer.end == self.final

    def acknowledge(self, repeated=None):
        self.owes_ack = False
        spans = ([repeated] if repeated else []) + self.held.spans()
        return {
            "ack": self.expected_number(),
            "window": self.edge - self.buffer.end,
            "blocks": [[self.number(start), self.number(end)] for start, end in spans[:REPORTED_RUNS]],
        }

    def first_repeat(self, start, end):
        for low, high in sorted([(0, self.buffer.end)] + self.held.spans()):
            if max(low, start) < min(high, end):
                return max(low, start), min(high, end)
        return None

    def close_at(self, position):
        if self.final is None and self.buffer.end <= position <= self.edge:
            self.final = position
            self.held.cut(position)

    def store(self, start, text):
        low = max(start, self.buffer.end)
        high = min(start + len(text), self.edge if self.final is None else self.final)
        if low < high:
            self.held.add(Run(low, text[low - start:high - start], self.now))
            self.buffer.text += self.held.take(self.buffer.end)
            self.held.shed()

    def segment(self, number, text, last):
        start, expected = self.position(number), self.buffer.end
        repeated = self.first_repeat(start, start + len(text))
        had_gap = bool(self.held.runs)
        if last:
            self.close_at(start + len(text))
        self.store(start, text)
        is_plain = text and start == expected and self.buffer.end == start + len(text)
        if is_plain and not (had_gap or last or self.is_complete() or self.owes_ack):
            self.owes_ack = True
            return None
        return self.acknowledge(repeated)

    def open_window(self):
        edge = self.buffer.consumed + self.capacity
        if self.final is not None or 2 * (edge - self.edge) < self.capacity:
            return None
        self.edge = edge
        return self.acknowledge()

    def read(self, count):
        if self.buffer.consumed == self.final:
            return [None, None]
        return [self.buffer.take(count), self.open_window()]

    def line(self):
        length = self.buffer.line_length()
        if not length and (self.is_complete() or self.buffer.end == self.edge):
            length = len(self.buffer.text)
        return self.read(length)

    def resize(self, capacity):
        self.capacity = capacity
        return self.open_window()

    def wait(self, ticks):
        self.now += ticks
        self.held.expire(self.now)
        return self.acknowledge() if self.owes_ack else None

    def skip(self):
        if not self.held.runs:
            return None
        start, _ = min(self.held.spans())
        self.buffer.text += "?" * (start - self.buffer.end) + self.held.take(start)
        return self.acknowledge()

    def reset(self, number):
        if number == self.expected_number():
            self.is_aborted = True
            return "aborted"
        return self.acknowledge() if self.buffer.end <= self.position(number) < self.edge else None


def reference(bits, first, capacity, max_runs, events):
    receiver = Receiver(bits, first, capacity, max_runs)
    handlers = {
        "segment": receiver.segment,
        "read": receiver.read,
        "line": receiver.line,
        "resize": receiver.resize,
        "wait": receiver.wait,
        "skip": receiver.skip,
        "reset": receiver.reset,
    }
    results = []
    for kind, *operands in events:
        results.append("aborted" if receiver.is_aborted else handlers[kind](*operands))
    return results
