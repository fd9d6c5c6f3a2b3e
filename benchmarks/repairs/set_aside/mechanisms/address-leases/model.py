from hypothesis import strategies as st


class Pool:
    def __init__(self, size, term):
        self.size = size
        self.term = term
        self.now = 0
        self.leases = {}
        self.last = {}

    def request(self, client):
        if client in self.leases:
            address = self.last[client]
        else:
            taken = {self.last[holder] for holder in self.leases}
            free = [number for number in range(1, self.size + 1) if number not in taken]
            if not free:
                return None
            address = self.last[client] if self.last.get(client) in free else free[0]
        self.last[client] = address
        self.leases[client] = self.now + self.term
        return address

    def release(self, client):
        return self.leases.pop(client, None) is not None

    def advance(self, seconds):
        self.now += seconds
        expired = sorted(client for client, end in self.leases.items() if end <= self.now)
        for client in expired:
            del self.leases[client]
        return expired


reference = Pool
clients = st.sampled_from(["a", "b", "c", "d"])
inputs = st.tuples(st.integers(1, 4), st.integers(1, 10))
methods = {"request": st.tuples(clients), "release": st.tuples(clients), "advance": st.tuples(st.integers(0, 10))}


def valid(args, calls):
    size, term = args
    for name, value in calls:
        if name == "advance":
            if not 0 <= value <= 10**6:
                return False
        elif not (1 <= len(value) <= 8 and all("a" <= char <= "z" for char in value)):
            return False
    return 1 <= size <= 254 and 1 <= term <= 86400 and len(calls) <= 50
