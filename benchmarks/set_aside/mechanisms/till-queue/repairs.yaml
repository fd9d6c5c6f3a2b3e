correct:
- |
  import heapq

  def solve(customers, tills):
      idle, working, out = list(range(tills)), [], []
      for arrival, service, patience in customers:
          while working and working[0][0] <= arrival:
              heapq.heappush(idle, heapq.heappop(working)[1])
          if idle:
              start, till = arrival, heapq.heappop(idle)
          elif working[0][0] <= arrival + patience:
              start, till = heapq.heappop(working)
          else:
              out.append(None)
              continue
          heapq.heappush(working, (start + service, till))
          out.append([till, start + service])
      return out
- |
  def solve(customers, tills):
      ends = dict.fromkeys(range(tills), 0)

      def serve(arrival, service, patience):
          wait, till = min((max(0, end - arrival), till) for till, end in ends.items())
          if wait <= patience:
              ends[till] = arrival + wait + service
              return [till, ends[till]]

      return [serve(*customer) for customer in customers]
wrong:
- name: sorts the customers
  witness: '[[[0, 5, 9], [0, 1, 9]], 1]'
  code: |
    def solve(customers, tills):
        free = [0] * tills
        served = []
        for arrival, service, patience in sorted(customers):
            starts = [max(arrival, time) for time in free]
            start = min(starts)
            if start - arrival > patience:
                served.append(None)
                continue
            till = starts.index(start)
            free[till] = start + service
            served.append([till, free[till]])
        return served
- name: no patience means no limit
  witness: '[[[0, 5, 0], [0, 1, 0]], 1]'
  code: |
    def solve(customers, tills):
        free = [0] * tills
        served = []
        for arrival, service, patience in customers:
            starts = [max(arrival, time) for time in free]
            start = min(starts)
            if patience and start - arrival > patience:
                served.append(None)
                continue
            till = starts.index(start)
            free[till] = start + service
            served.append([till, free[till]])
        return served
- name: frees one till at a time
  witness: '[[[0, 5, 0], [0, 1, 0], [9, 1, 0]], 2]'
  code: |
    import heapq

    def solve(customers, tills):
        idle, working, out = list(range(tills)), [], []
        for arrival, service, patience in customers:
            if working and working[0][0] <= arrival:
                heapq.heappush(idle, heapq.heappop(working)[1])
            if idle:
                start, till = arrival, heapq.heappop(idle)
            elif working[0][0] <= arrival + patience:
                start, till = heapq.heappop(working)
            else:
                out.append(None)
                continue
            heapq.heappush(working, (start + service, till))
            out.append([till, start + service])
        return out
- name: a till is busy at its finish
  witness: '[[[0, 5, 0], [5, 1, 0]], 2]'
  code: |
    import heapq

    def solve(customers, tills):
        idle, working, out = list(range(tills)), [], []
        for arrival, service, patience in customers:
            while working and working[0][0] < arrival:
                heapq.heappush(idle, heapq.heappop(working)[1])
            if idle:
                start, till = arrival, heapq.heappop(idle)
            elif working[0][0] <= arrival + patience:
                start, till = heapq.heappop(working)
            else:
                out.append(None)
                continue
            heapq.heappush(working, (start + service, till))
            out.append([till, start + service])
        return out
- name: service takes at least a tick
  witness: '[[[0, 0, 0]], 1]'
  code: |
    def solve(customers, tills):
        free = [0] * tills
        served = []
        for arrival, service, patience in customers:
            starts = [max(arrival, time) for time in free]
            start = min(starts)
            if start - arrival > patience:
                served.append(None)
                continue
            till = starts.index(start)
            free[till] = start + max(1, service)
            served.append([till, free[till]])
        return served
- name: tills ordered by name
  witness: '[[[0, 5, 0], [0, 5, 0], [0, 5, 0]], 11]'
  code: |
    def solve(customers, tills):
        ends = dict.fromkeys(range(tills), 0)

        def serve(arrival, service, patience):
            wait, till = min(((max(0, end - arrival), till) for till, end in ends.items()), key=lambda p: (p[0], str(p[1])))
            if wait <= patience:
                ends[till] = arrival + wait + service
                return [till, ends[till]]

        return [serve(*customer) for customer in customers]
