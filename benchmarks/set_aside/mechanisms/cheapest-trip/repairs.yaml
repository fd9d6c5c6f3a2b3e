correct:
- |
  import heapq

  def solve(flights, origin, goal, limit):
      heap, seen = [(0, 0, origin)], set()
      while heap:
          cost, legs, town = heapq.heappop(heap)
          if town == goal:
              return [cost, legs]
          state = (town, legs)
          if legs < limit and state not in seen:
              seen.add(state)
              for source, target, price in flights:
                  if source == town:
                      heapq.heappush(heap, (cost + price, legs + 1, target))
      return None
- |
  from functools import lru_cache

  def solve(flights, origin, goal, limit):
      @lru_cache(maxsize=None)
      def trip(town, left):
          if town == goal:
              return (0, 0)
          onward = [(price, trip(b, left - 1)) for a, b, price in flights if a == town and left]
          return min(((price + rest[0], rest[1] + 1) for price, rest in onward if rest), default=None)

      found = trip(origin, limit)
      return found and list(found)
wrong:
- name: visits each town once
  witness: '[[[0, 1, 1], [1, 2, 1], [0, 2, 5], [2, 3, 1], [3, 4, 1]], 0, 4, 3]'
  code: |
    import heapq

    def solve(flights, origin, goal, limit):
        heap, seen = [(0, 0, origin)], set()
        while heap:
            cost, legs, town = heapq.heappop(heap)
            if town == goal:
                return [cost, legs]
            state = town
            if legs < limit and state not in seen:
                seen.add(state)
                for source, target, price in flights:
                    if source == town:
                        heapq.heappush(heap, (cost + price, legs + 1, target))
        return None
- name: one flight for each pair
  witness: '[[[0, 1, 1], [0, 1, 2]], 0, 1, 1]'
  code: |
    def solve(flights, origin, goal, limit):
        flights = [[a, b, p] for (a, b), p in {(a, b): p for a, b, p in flights}.items()]
        best = {origin: [0, 0]}
        for legs in range(1, limit + 1):
            before = dict(best)
            for source, target, price in flights:
                if source not in before:
                    continue
                cost = before[source][0] + price
                if target not in best or cost < best[target][0]:
                    best[target] = [cost, legs]
        return best.get(goal)
- name: a billion for infinity
  witness: '[[[0, 1, 1000000000]], 0, 1, 1]'
  code: |
    def solve(flights, origin, goal, limit):
        best = {origin: [0, 0]}
        for legs in range(1, limit + 1):
            before = dict(best)
            for source, target, price in flights:
                if source not in before:
                    continue
                cost = before[source][0] + price
                if cost < best.get(target, [10**9])[0]:
                    best[target] = [cost, legs]
        return best.get(goal)
- name: a free flight is no flight
  witness: '[[[0, 1, 0]], 0, 1, 1]'
  code: |
    def solve(flights, origin, goal, limit):
        best = {origin: [0, 0]}
        for legs in range(1, limit + 1):
            before = dict(best)
            for source, target, price in flights:
                if source not in before or not price:
                    continue
                cost = before[source][0] + price
                if target not in best or cost < best[target][0]:
                    best[target] = [cost, legs]
        return best.get(goal)
- name: stops when no town is new
  witness: '[[[0, 1, 1], [1, 2, 1], [2, 3, 1], [0, 2, 9], [0, 3, 9]], 0, 3, 3]'
  code: |
    def solve(flights, origin, goal, limit):
        best = {origin: [0, 0]}
        for legs in range(1, limit + 1):
            before = dict(best)
            for source, target, price in flights:
                if source not in before:
                    continue
                cost = before[source][0] + price
                if target not in best or cost < best[target][0]:
                    best[target] = [cost, legs]
            if len(best) == len(before):
                break
        return best.get(goal)
- name: ties by the first flight
  witness: '[[[0, 1, 1], [1, 2, 1], [0, 2, 2]], 0, 2, 2]'
  code: |
    from functools import lru_cache

    def solve(flights, origin, goal, limit):
        @lru_cache(maxsize=None)
        def trip(town, left):
            if town == goal:
                return (0, 0)
            onward = [(price, trip(b, left - 1)) for a, b, price in flights if a == town and left]
            return min(((price + rest[0], rest[1] + 1) for price, rest in onward if rest), default=None, key=lambda each: each[0])

        found = trip(origin, limit)
        return found and list(found)
