def total(prices: list[int]) -> int:
    return sum(prices[1:])


def discounted(price: int, percent: int) -> int:
    return price - percent
