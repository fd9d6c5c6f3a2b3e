correct:
- |
  import itertools
  import re

  def solve(titles, width):
      taken = {}
      for title in titles:
          words = re.findall(r"[A-Za-z0-9]+", title.replace("'", ""))
          base = "-".join(words).lower()[:width].strip("-") or "item"
          names = itertools.chain([base], ("%s-%d" % (base, n) for n in itertools.count(2)))
          taken[next(name for name in names if name not in taken)] = True
      return list(taken)
- |
  import re

  def solve(titles, width):
      if not titles:
          return []
      earlier = solve(titles[:-1], width)
      base = re.sub("[^a-zA-Z0-9]+", "-", titles[-1].replace("'", "")).strip("-").lower()[:width]
      base = base.removesuffix("-") or "item"
      options = [base] + [base + "-" + str(n) for n in range(2, len(titles) + 2)]
      return earlier + [[each for each in options if each not in earlier][0]]
wrong:
- name: letters of any script
  witness: '[["caf\u00e9"], 10]'
  code: |
    def solve(titles, width):
        slugs = []
        for title in titles:
            text = ""
            for char in title.replace("'", ""):
                text += char.lower() if char.isalnum() else " "
            base = "-".join(text.split())[:width].rstrip("-") or "item"
            slug, number = base, 1
            while slug in slugs:
                number += 1
                slug = f"{base}-{number}"
            slugs.append(slug)
        return slugs
- name: word characters
  witness: '[["a_b"], 10]'
  code: |
    import itertools
    import re

    def solve(titles, width):
        taken = {}
        for title in titles:
            words = re.findall(r"[A-Za-z0-9_]+", title.replace("'", ""))
            base = "-".join(words).lower()[:width].strip("-") or "item"
            names = itertools.chain([base], ("%s-%d" % (base, n) for n in itertools.count(2)))
            taken[next(name for name in names if name not in taken)] = True
        return list(taken)
- name: counts the bases
  witness: '[["ab", "ac", "a", "a"], 5]'
  code: |
    def solve(titles, width):
        slugs = []
        for title in titles:
            text = ""
            for char in title.replace("'", ""):
                text += char.lower() if char.isascii() and char.isalnum() else " "
            base = "-".join(text.split())[:width].rstrip("-") or "item"
            slug, number = base, max(1, sum(each.startswith(base) for each in slugs))
            while slug in slugs:
                number += 1
                slug = f"{base}-{number}"
            slugs.append(slug)
        return slugs
- name: one-digit suffixes
  witness: '[["a", "a", "a", "a", "a", "a", "a", "a", "a", "a"], 5]'
  code: |
    import re

    def solve(titles, width):
        if not titles:
            return []
        earlier = solve(titles[:-1], width)
        base = re.sub("[^a-zA-Z0-9]+", "-", titles[-1].replace("'", "")).strip("-").lower()[:width]
        base = base.removesuffix("-") or "item"
        options = [base] + [base + "-" + str(n) for n in range(2, 10)]
        return earlier + [[each for each in options if each not in earlier][0]]
- name: deletes double quotes too
  witness: '[["a\"b"], 5]'
  code: |
    def solve(titles, width):
        slugs = []
        for title in titles:
            text = ""
            for char in title.replace("'", "").replace('"', ""):
                text += char.lower() if char.isascii() and char.isalnum() else " "
            base = "-".join(text.split())[:width].rstrip("-") or "item"
            slug, number = base, 1
            while slug in slugs:
                number += 1
                slug = f"{base}-{number}"
            slugs.append(slug)
        return slugs
- name: cuts the title first
  witness: '[["   ab"], 2]'
  code: |
    def solve(titles, width):
        slugs = []
        for title in titles:
            text = ""
            for char in title.replace("'", "")[: width * 2]:
                text += char.lower() if char.isascii() and char.isalnum() else " "
            base = "-".join(text.split())[:width].rstrip("-") or "item"
            slug, number = base, 1
            while slug in slugs:
                number += 1
                slug = f"{base}-{number}"
            slugs.append(slug)
        return slugs
