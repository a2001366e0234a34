import sys

from shop import discounted, total

results = {"total": (total([3, 4]), 7), "discounted": (discounted(50, 10), 45)}
failures = [f"FAILED {name}: {got} is not {due}" for name, (got, due) in results.items() if got != due]
sys.exit("\n".join(failures) or 0)
