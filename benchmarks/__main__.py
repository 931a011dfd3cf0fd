import importlib
import pkgutil
import sys

import benchmarks

names = [
    module.name for module in pkgutil.iter_modules(benchmarks.__path__) if module.name[0] != "_"
]
if unknown := set(sys.argv[1:]) - set(names):
    sys.exit(f"unknown benchmark {', '.join(unknown)}; there are {', '.join(names)}")
missed = 0
print("| Work | SGen Lab | Baseline | Ratio | Target |\n|---|---|---|---|---|")
for name in sys.argv[1:] or names:
    module = importlib.import_module(f"benchmarks.{name}")
    if not hasattr(module, "rows") or (getattr(module, "BY_NAME", False) and not sys.argv[1:]):
        continue
    for row in module.rows():
        target = (
            f"≥ {row.at_least:g}" if row.at_least else f"≤ {row.at_most:g}" if row.at_most else ""
        )
        target += "" if row.is_met else ", missed"
        missed += not row.is_met
        print(
            f"| {row.work} | {row.ours} | {row.baseline} | {row.ratio:.3g} | {target} |", flush=True
        )
sys.exit(bool(missed))
