from dataclasses import asdict, dataclass


@dataclass
class Bill:
    total: int
    shipping: int
    subtotal: int


def solve(lines: list) -> dict:
    prices = [line["price"] for line in lines for _ in range(line["quantity"])]
    shipping = (495 + 40 * len(prices[3:])) * (sum(prices) < 25000)
    return asdict(Bill(sum(prices) + shipping, shipping, sum(prices)))
