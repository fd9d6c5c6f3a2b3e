"""Model-written from the contract alone."""

RUN_LIFETIME = 5
MAX_BLOCKS = 3


def stretches(positions):
    """Group rising positions into maximal ranges."""
    groups = []
    for position in positions:
        if groups and groups[-1][1] == position:
            groups[-1][1] += 1
        else:
            groups.append([position, position + 1])
    return [range(start, stop) for start, stop in groups]


class Receiver:
    def __init__(self, bits, first, capacity, max_runs):
        self.modulus = 2**bits
        self.first = first
        self.capacity = self.edge = capacity
        self.max_runs = max_runs
        self.next = 0
        self.unread = ""
        self.held = {}
        self.touched = {}  # A run's first position -> (time, serial number) of its last touch.
        self.touches = 0
        self.final = None
        self.time = 0
        self.owes_ack = False
        self.aborted = False

    @property
    def complete(self):
        return self.next == self.final

    def number_of(self, position):
        return (self.first + position) % self.modulus

    def position_of(self, number):
        lowest = self.next - self.modulus // 2
        return lowest + (number - self.number_of(lowest)) % self.modulus

    def ack_number(self):
        return self.number_of(self.next + 1 if self.complete else self.next)

    def runs(self):
        return stretches(sorted(self.held))

    def take(self, run):
        return "".join([self.held.pop(position) for position in run])

    def deliver(self, text):
        self.unread += text
        self.next += len(text)

    def acknowledge(self, repeats=()):
        self.owes_ack = False
        blocks = [*repeats, *sorted(self.runs(), key=lambda run: self.touched[run.start], reverse=True)]
        return {
            "ack": self.ack_number(),
            "window": self.edge - self.next,
            "blocks": [[self.number_of(block.start), self.number_of(block.stop)] for block in blocks[:MAX_BLOCKS]],
        }

    def segment(self, number, text, last):
        start = self.position_of(number)
        end = start + len(text)
        in_order = start == self.next and not self.held
        repeats = stretches(
            position for position in range(start, end) if 0 <= position < self.next or position in self.held
        )
        if last and self.final is None and self.next <= end <= self.edge:
            self.final = end
            self.held = {position: character for position, character in self.held.items() if position < end}

        accepted = range(max(start, self.next), min(end, self.edge if self.final is None else self.final))
        for position in accepted:
            self.held.setdefault(position, text[position - start])
        runs = self.runs()
        if accepted:
            self.touches += 1
            touched_run = next(run for run in runs if accepted.start in run)
            self.touched[touched_run.start] = self.time, self.touches
        if runs and runs[0].start == self.next:
            self.deliver(self.take(runs.pop(0)))
        if len(runs) > self.max_runs:
            self.take(runs[-1])

        if text and in_order and len(accepted) == len(text) and not (last or self.complete or self.owes_ack):
            self.owes_ack = True
            return None
        return self.acknowledge(repeats[:1])

    def open_window(self):
        new_edge = self.next - len(self.unread) + self.capacity
        if self.final is not None or 2 * (new_edge - self.edge) < self.capacity:
            return None
        self.edge = new_edge
        return self.acknowledge()

    def read(self, count):
        if self.complete and not self.unread:
            return [None, None]
        text, self.unread = self.unread[:count], self.unread[count:]
        return [text, self.open_window()]

    def line(self):
        count = self.unread.find("|") + 1
        if not count and (self.complete or self.next == self.edge):
            count = len(self.unread)
        return self.read(count)

    def resize(self, capacity):
        self.capacity = capacity
        return self.open_window()

    def wait(self, ticks):
        self.time += ticks
        for run in self.runs():
            if self.time - self.touched[run.start][0] >= RUN_LIFETIME:
                self.take(run)
        return self.acknowledge() if self.owes_ack else None

    def skip(self):
        if not self.held:
            return None
        nearest = self.runs()[0]
        self.deliver("?" * (nearest.start - self.next) + self.take(nearest))
        return self.acknowledge()

    def reset(self, number):
        if number == self.ack_number():
            self.aborted = True
            return "aborted"
        return self.acknowledge() if self.next <= self.position_of(number) < self.edge else None


def solve(bits, first, capacity, max_runs, events):
    receiver = Receiver(bits, first, capacity, max_runs)
    return ["aborted" if receiver.aborted else getattr(receiver, kind)(*operands) for kind, *operands in events]
