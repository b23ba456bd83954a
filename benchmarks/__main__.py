"""``python -m benchmarks [TOPIC…]`` prints each figure beside its baseline, as a table."""

import pkgutil
import sys
from importlib import import_module

import benchmarks


def main() -> None:
    found = [module.name for module in pkgutil.iter_modules(benchmarks.__path__)]
    modules = {name: import_module(f"benchmarks.{name}") for name in found if name != "__main__"}
    topics = {name: module for name, module in modules.items() if hasattr(module, "run")}
    if unknown := set(sys.argv[1:]) - set(topics):
        sys.exit(f"no benchmark named {', '.join(unknown)}; there are {', '.join(topics)}")
    print("| Work | Measured | Baseline | Ratio | Target |\n|---|---|---|---|---|")
    for name in sys.argv[1:] or topics:
        for figure in topics[name].run():
            print(figure, flush=True)


if __name__ == "__main__":
    main()
