correct:
- |
  from fractions import Fraction

  UNITS = {1000: ["kB", "MB", "GB", "TB", "PB", "EB"], 1024: ["KiB", "MiB", "GiB", "TiB", "PiB", "EiB"]}

  def solve(size, base):
      if size < base:
          return "%d B" % size
      value = Fraction(size)
      for unit in UNITS[base]:
          value /= base
          shown = int(value * 10 + Fraction(1, 2)) / 10
          if shown < base:
              break
      return "%g %s" % (shown, unit)
- |
  def solve(size, base):
      power = sum(20 * size >= (20 * base - 1) * base**n for n in range(6))
      if not power:
          return str(size) + " B"
      tenths, rest = divmod(size * 10, base**power)
      digits = str(tenths + (2 * rest >= base**power))
      number = (digits[:-1] + "." + digits[-1]).removesuffix(".0")
      return number + " " + (" kMGTPE"[power] + "B" if base == 1000 else " KMGTPE"[power] + "iB")
wrong:
- name: formats a float
  witness: '[1250, 1000]'
  code: |
    from fractions import Fraction

    UNITS = {1000: ["kB", "MB", "GB", "TB", "PB", "EB"], 1024: ["KiB", "MiB", "GiB", "TiB", "PiB", "EiB"]}

    def solve(size, base):
        if size < base:
            return "%d B" % size
        value = Fraction(size)
        for unit in UNITS[base]:
            value /= base
            shown = float("%.1f" % value)
            if shown < base:
                break
        return "%g %s" % (shown, unit)
- name: float division
  witness: '[6449999999999999, 1000]'
  code: |
    from fractions import Fraction

    UNITS = {1000: ["kB", "MB", "GB", "TB", "PB", "EB"], 1024: ["KiB", "MiB", "GiB", "TiB", "PiB", "EiB"]}

    def solve(size, base):
        if size < base:
            return "%d B" % size
        value = float(size)
        for unit in UNITS[base]:
            value /= base
            shown = int(value * 10 + Fraction(1, 2)) / 10
            if shown < base:
                break
        return "%g %s" % (shown, unit)
- name: units end at tera
  witness: '[1000000000000000, 1000]'
  code: |
    def solve(size, base):
        if size < base:
            return f"{size} B"
        divisor = 1
        for prefix in "KMGT":
            divisor *= base
            tenths = (size * 20 + divisor) // (divisor * 2)
            if tenths < base * 10:
                break
        unit = f"{prefix}iB" if base == 1024 else f"{prefix.replace('K', 'k')}B"
        whole, tenth = divmod(tenths, 10)
        if tenth == 0:
            return f"{whole} {unit}"
        return f"{whole}.{tenth} {unit}"
- name: strips characters
  witness: '[10000, 1000]'
  code: |
    def solve(size, base):
        power = sum(20 * size >= (20 * base - 1) * base**n for n in range(6))
        if not power:
            return str(size) + " B"
        tenths, rest = divmod(size * 10, base**power)
        digits = str(tenths + (2 * rest >= base**power))
        number = (digits[:-1] + "." + digits[-1]).rstrip(".0")
        return number + " " + (" kMGTPE"[power] + "B" if base == 1000 else " KMGTPE"[power] + "iB")
- name: three significant digits
  witness: '[123400, 1000]'
  code: |
    from fractions import Fraction

    UNITS = {1000: ["kB", "MB", "GB", "TB", "PB", "EB"], 1024: ["KiB", "MiB", "GiB", "TiB", "PiB", "EiB"]}

    def solve(size, base):
        if size < base:
            return "%d B" % size
        value = Fraction(size)
        for unit in UNITS[base]:
            value /= base
            shown = int(value * 10 + Fraction(1, 2)) / 10
            if shown < base:
                break
        return "%.3g %s" % (shown, unit)
- name: rounds at each step
  witness: '[1049960, 1000]'
  code: |
    from fractions import Fraction

    UNITS = {1000: ["kB", "MB", "GB", "TB", "PB", "EB"], 1024: ["KiB", "MiB", "GiB", "TiB", "PiB", "EiB"]}

    def solve(size, base):
        if size < base:
            return "%d B" % size
        value = Fraction(size)
        for unit in UNITS[base]:
            value /= base
            shown = int(value * 10 + Fraction(1, 2)) / 10
            value = Fraction(str(shown))
            if shown < base:
                break
        return "%g %s" % (shown, unit)
