from datetime import date


def solve(start: str, days: int, holidays: list[str]) -> str:
    due = date.fromisoformat(start).toordinal() + days
    nearby = {number: str(date.fromordinal(number)) for number in range(due - 30, due + 31)}
    business = [number for number, text in nearby.items() if number % 7 not in (6, 0) and text not in holidays]
    following = nearby[min(number for number in business if number >= due)]
    return following if following[:7] == nearby[due][:7] else nearby[max(n for n in business if n <= due)]
