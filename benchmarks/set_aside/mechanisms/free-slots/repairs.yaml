correct:
- |
  def solve(busy, opens, closes, pad, need):
      free = [(opens, closes)]
      for start, end in busy:
          halves = [half for a, b in free for half in ((a, min(b, start - pad)), (max(a, end + pad), b))]
          free = [(a, b) for a, b in halves if a < b]
      return [[a, b] for a, b in free if b - a >= need]
- |
  def solve(busy, opens, closes, pad, need):
      blocks = [(start - pad, end + pad) for start, end in busy]
      slots = []
      for at in sorted({opens} | {end for _, end in blocks if end >= opens}):
          if not any(start <= at < end for start, end in blocks):
              until = min([closes] + [start for start, _ in blocks if start > at])
              slots += [[at, until]] * (until - at >= need)
      return slots
wrong:
- name: drops meetings outside the hours
  witness: '[[[0, 10]], 10, 50, 5, 1]'
  code: |
    def solve(busy, opens, closes, pad, need):
        slots = []
        cursor = opens
        for start, end in sorted(each for each in busy if each[1] > opens and each[0] < closes):
            stop = min(start - pad, closes)
            if stop - cursor >= need:
                slots.append([cursor, stop])
            cursor = max(cursor, end + pad)
        if closes - cursor >= need:
            slots.append([cursor, closes])
        return slots
- name: one meeting for each start
  witness: '[[[5, 20], [5, 10]], 0, 50, 0, 1]'
  code: |
    def solve(busy, opens, closes, pad, need):
        slots = []
        cursor = opens
        for start, end in sorted(dict(busy).items()):
            stop = min(start - pad, closes)
            if stop - cursor >= need:
                slots.append([cursor, stop])
            cursor = max(cursor, end + pad)
        if closes - cursor >= need:
            slots.append([cursor, closes])
        return slots
- name: a day has 1440 minutes
  witness: '[[], 0, 2000, 0, 1]'
  code: |
    def solve(busy, opens, closes, pad, need):
        slots = []
        closes = min(closes, 24 * 60)
        cursor = opens
        for start, end in sorted(busy):
            stop = min(start - pad, closes)
            if stop - cursor >= need:
                slots.append([cursor, stop])
            cursor = max(cursor, end + pad)
        if closes - cursor >= need:
            slots.append([cursor, closes])
        return slots
- name: an empty diary is all free
  witness: '[[], 40, 45, 0, 10]'
  code: |
    def solve(busy, opens, closes, pad, need):
        if not busy:
            return [[opens, closes]]
        slots = []
        cursor = opens
        for start, end in sorted(busy):
            stop = min(start - pad, closes)
            if stop - cursor >= need:
                slots.append([cursor, stop])
            cursor = max(cursor, end + pad)
        if closes - cursor >= need:
            slots.append([cursor, closes])
        return slots
- name: sorts by end
  witness: '[[[0, 30], [10, 20]], 0, 50, 0, 1]'
  code: |
    def solve(busy, opens, closes, pad, need):
        slots = []
        cursor = opens
        for start, end in sorted(busy, key=lambda each: each[1]):
            stop = min(start - pad, closes)
            if stop - cursor >= need:
                slots.append([cursor, stop])
            cursor = max(cursor, end + pad)
        if closes - cursor >= need:
            slots.append([cursor, closes])
        return slots
- name: equal ends repeat a slot
  witness: '[[[0, 10], [5, 10]], 0, 50, 0, 1]'
  code: |
    def solve(busy, opens, closes, pad, need):
        blocks = [(start - pad, end + pad) for start, end in busy]
        slots = []
        for at in [opens] + sorted(end for _, end in blocks if end > opens):
            if not any(start <= at < end for start, end in blocks):
                until = min([closes] + [start for start, _ in blocks if start > at])
                slots += [[at, until]] * (until - at >= need)
        return slots
