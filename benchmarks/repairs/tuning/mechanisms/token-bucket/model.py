from hypothesis import strategies as st


class Bucket:
    def __init__(self, capacity, period):
        self.capacity = capacity
        self.period = period
        self.tokens = capacity
        self.progress = 0

    def wait(self, millis):
        earned, self.progress = divmod(self.progress + millis, self.period)
        self.tokens += earned
        self._cap()
        return self.tokens

    def take(self, count):
        if count > self.capacity:
            raise ValueError("more than the bucket holds")
        if count > self.tokens:
            return (count - self.tokens) * self.period - self.progress
        self.tokens -= count
        return 0

    def resize(self, capacity):
        self.capacity = capacity
        self._cap()
        return self.tokens

    def _cap(self):
        if self.tokens >= self.capacity:
            self.tokens, self.progress = self.capacity, 0


reference = Bucket
inputs = st.tuples(st.integers(1, 8), st.integers(1, 20))
methods = {
    "wait": st.tuples(st.integers(0, 60)),
    "take": st.tuples(st.integers(0, 8)),
    "resize": st.tuples(st.integers(1, 8)),
}
RANGES = {"wait": (0, 10**7), "take": (0, 1000), "resize": (1, 1000)}


def valid(args, calls):
    capacity, period = args
    calls_fit = len(calls) <= 50 and all(RANGES[name][0] <= n <= RANGES[name][1] for name, n in calls)
    return calls_fit and 1 <= capacity <= 1000 and 1 <= period <= 60000
