title: Address lease pool
category: Networking
contract: >
  Pool(size, term) lends the addresses 1 to size (1 to 254) for term seconds (1 to 86,400). request(client) returns an
  address, leased until term seconds from now. A client with a lease keeps its address. Any other client gets the
  address that it last held if that is free now, or else the lowest free one; if none is free, the result is None and
  nothing changes. release(client) ends the client's lease, and returns whether it had one. advance(seconds) moves the
  clock on by 0 to 10**6 seconds, ends every lease whose end has been reached, and returns those clients in
  alphabetical order. Clients are names of 1 to 8 letters from a to z, numbers are integers, and there are at most 50
  calls.
relevance: Two machines with one address both lose their connections.
source: Model-written for the benchmarks.
faults:
  old-address:
    title: Two clients share an address
    abstract: A returning client is given an address that someone else now holds.
    root_cause: The remembered address is reused without checking that it is available.
    failed_approach: Always giving the lowest address moves clients that could have kept theirs.
    repair: Reuse the remembered address only if it is free.
    broken:
      replace: self.last.get(client) in free
      with: client in self.last
    attempt:
      replace: self.last[client] if self.last.get(client) in free else free[0]
      with: free[0]
