correct:
- |
  import re

  def solve(text, count):
      found = []
      for item in filter(None, (part.strip(" ") for part in text.split(","))):
          match = re.fullmatch(r"([0-9]*)(-?)([0-9]*)", item)
          if not match or item == "-":
              raise ValueError("bad item")
          low = int(match[1] or 1)
          high = int(match[3]) if match[3] else float("inf") if match[2] else low
          if not 0 < low <= high:
              raise ValueError("bad range")
          found += [page for page in range(1, count + 1) if low <= page <= high]
      return list(dict.fromkeys(found))
- |
  def bounds(item):
      ends = item.split("-")
      if len(ends) > 2 or not any(ends) or set(item) - set("0123456789-"):
          raise ValueError
      low, high = int(ends[0] or "1"), int(ends[-1]) if ends[-1] else None
      if low < 1 or (high is not None and high < low):
          raise ValueError
      return low, high

  def solve(text, count):
      spans = [bounds(item.strip(" ")) for item in text.split(",") if item.strip(" ")]
      pages = [page for low, high in spans for page in list(range(1, count + 1))[low - 1 : high]]
      return sorted(set(pages), key=pages.index)
wrong:
- name: deletes every space
  witness: '["1 2", 12]'
  code: |
    def solve(text, count):
        pages = []
        for item in text.split(","):
            item = item.replace(" ", "")
            if not item:
                continue
            left, dash, right = item.partition("-")
            digits = left + right
            if not (digits.isascii() and digits.isdigit()):
                raise ValueError(item)
            first = int(left) if left else 1
            last = first
            if dash:
                last = int(right) if right else max(first, count)
            if first == 0 or first > last:
                raise ValueError(item)
            for page in range(first, min(last, count) + 1):
                if page not in pages:
                    pages.append(page)
        return pages
- name: strips any white space
  witness: '["\t1", 3]'
  code: |
    def solve(text, count):
        pages = []
        for item in text.split(","):
            item = item.strip()
            if not item:
                continue
            left, dash, right = item.partition("-")
            digits = left + right
            if not (digits.isascii() and digits.isdigit()):
                raise ValueError(item)
            first = int(left) if left else 1
            last = first
            if dash:
                last = int(right) if right else max(first, count)
            if first == 0 or first > last:
                raise ValueError(item)
            for page in range(first, min(last, count) + 1):
                if page not in pages:
                    pages.append(page)
        return pages
- name: leaves checking to int
  witness: '["+1", 3]'
  code: |
    def solve(text, count):
        pages = []
        for item in text.split(","):
            item = item.strip(" ")
            if not item:
                continue
            left, dash, right = item.partition("-")
            digits = left + right
            if not digits:
                raise ValueError(item)
            first = int(left) if left else 1
            last = first
            if dash:
                last = int(right) if right else max(first, count)
            if first == 0 or first > last:
                raise ValueError(item)
            for page in range(first, min(last, count) + 1):
                if page not in pages:
                    pages.append(page)
        return pages
- name: sorted
  witness: '["2,1", 3]'
  code: |
    import re

    def solve(text, count):
        found = []
        for item in filter(None, (part.strip(" ") for part in text.split(","))):
            match = re.fullmatch(r"([0-9]*)(-?)([0-9]*)", item)
            if not match or item == "-":
                raise ValueError("bad item")
            low = int(match[1] or 1)
            high = int(match[3]) if match[3] else float("inf") if match[2] else low
            if not 0 < low <= high:
                raise ValueError("bad range")
            found += [page for page in range(1, count + 1) if low <= page <= high]
        return sorted(set(found))
- name: zero taken for no end
  witness: '["1-0", 3]'
  code: |
    def bounds(item):
        ends = item.split("-")
        if len(ends) > 2 or not any(ends) or set(item) - set("0123456789-"):
            raise ValueError
        low, high = int(ends[0] or "1"), int(ends[-1]) if ends[-1] else None
        if low < 1 or (high and high < low):
            raise ValueError
        return low, high

    def solve(text, count):
        spans = [bounds(item.strip(" ")) for item in text.split(",") if item.strip(" ")]
        pages = [page for low, high in spans for page in list(range(1, count + 1))[low - 1 : high]]
        return sorted(set(pages), key=pages.index)
- name: three digits at most
  witness: '["1-1000", 3]'
  code: |
    import re

    def solve(text, count):
        found = []
        for item in filter(None, (part.strip(" ") for part in text.split(","))):
            match = re.fullmatch(r"([0-9]{0,3})(-?)([0-9]{0,3})", item)
            if not match or item == "-":
                raise ValueError("bad item")
            low = int(match[1] or 1)
            high = int(match[3]) if match[3] else float("inf") if match[2] else low
            if not 0 < low <= high:
                raise ValueError("bad range")
            found += [page for page in range(1, count + 1) if low <= page <= high]
        return list(dict.fromkeys(found))
