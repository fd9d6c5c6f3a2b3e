correct:
- |
  import calendar
  from datetime import date

  def solve(start, end):
      def added(count):
          year, month = divmod(start[0] * 12 + start[1] - 1 + count, 12)
          return date(year, month + 1, min(start[2], calendar.monthrange(year, month + 1)[1]))

      count = 12 * (end[0] - start[0]) + end[1] - start[1]
      if added(count) > date(*end):
          count -= 1
      return [*divmod(count, 12), (date(*end) - added(count)).days]
- |
  from calendar import monthrange
  from datetime import date, timedelta

  def solve(start, end):
      last = mark = date(*end)
      while mark.day != min(start[2], monthrange(mark.year, mark.month)[1]):
          mark -= timedelta(days=1)
      years, months = divmod((mark.year - start[0]) * 12 + mark.month - start[1], 12)
      return [years, months, (last - mark).days]
wrong:
- name: every fourth year
  witness: '[[2100, 1, 15], [2100, 3, 1]]'
  code: |
    def month_length(year, month):
        if month == 2:
            return 29 if year % 4 == 0 else 28
        return 30 if month in (4, 6, 9, 11) else 31


    def solve(start, end):
        year, month, day = end
        months = (year - start[0]) * 12 + month - start[1]
        due = min(start[2], month_length(year, month))
        if day >= due:
            days = day - due
        else:
            months -= 1
            before = month_length(year, month - 1) if month > 1 else 31
            days = before - min(start[2], before) + day
        return [months // 12, months % 12, days]
- name: no 400-year rule
  witness: '[[2000, 1, 15], [2000, 3, 1]]'
  code: |
    def month_length(year, month):
        if month == 2:
            return 29 if year % 4 == 0 and year % 100 != 0 else 28
        return 30 if month in (4, 6, 9, 11) else 31


    def solve(start, end):
        year, month, day = end
        months = (year - start[0]) * 12 + month - start[1]
        due = min(start[2], month_length(year, month))
        if day >= due:
            days = day - due
        else:
            months -= 1
            before = month_length(year, month - 1) if month > 1 else 31
            days = before - min(start[2], before) + day
        return [months // 12, months % 12, days]
- name: the start's year for February
  witness: '[[2003, 1, 15], [2004, 3, 1]]'
  code: |
    def month_length(year, month):
        if month == 2:
            return 29 if year % 4 == 0 and (year % 100 != 0 or year % 400 == 0) else 28
        return 30 if month in (4, 6, 9, 11) else 31


    def solve(start, end):
        year, month, day = end
        months = (year - start[0]) * 12 + month - start[1]
        due = min(start[2], month_length(year, month))
        if day >= due:
            days = day - due
        else:
            months -= 1
            before = month_length(start[0], month - 1) if month > 1 else 31
            days = before - min(start[2], before) + day
        return [months // 12, months % 12, days]
- name: the lent month is not fitted
  witness: '[[2001, 1, 31], [2001, 3, 1]]'
  code: |
    def month_length(year, month):
        if month == 2:
            return 29 if year % 4 == 0 and (year % 100 != 0 or year % 400 == 0) else 28
        return 30 if month in (4, 6, 9, 11) else 31


    def solve(start, end):
        year, month, day = end
        months = (year - start[0]) * 12 + month - start[1]
        due = min(start[2], month_length(year, month))
        if day >= due:
            days = day - due
        else:
            months -= 1
            before = month_length(year, month - 1) if month > 1 else 31
            days = max(0, before - start[2] + day)
        return [months // 12, months % 12, days]
- name: a month end stays a month end
  witness: '[[2001, 4, 30], [2001, 5, 30]]'
  code: |
    import calendar
    from datetime import date

    def solve(start, end):
        def added(count):
            year, month = divmod(start[0] * 12 + start[1] - 1 + count, 12)
            return date(year, month + 1, min(31 if start[2] == calendar.monthrange(*start[:2])[1] else start[2], calendar.monthrange(year, month + 1)[1]))

        count = 12 * (end[0] - start[0]) + end[1] - start[1]
        if added(count) > date(*end):
            count -= 1
        return [*divmod(count, 12), (date(*end) - added(count)).days]
- name: a bounded search
  witness: '[[1800, 1, 1], [2000, 1, 1]]'
  code: |
    import calendar
    from datetime import date

    def solve(start, end):
        def added(count):
            year, month = divmod(start[0] * 12 + start[1] - 1 + count, 12)
            return date(year, month + 1, min(start[2], calendar.monthrange(year, month + 1)[1]))

        count = min(150 * 12, 12 * (end[0] - start[0]) + end[1] - start[1])
        if added(count) > date(*end):
            count -= 1
        return [*divmod(count, 12), (date(*end) - added(count)).days]
