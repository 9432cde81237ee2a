"""Finding the solvers and the tabs, so that a new one is a new file and nothing else."""

import pkgutil
from importlib import import_module
from typing import Any


def discover(package: str, base: type) -> dict[str, Any]:
    """The package's subclasses of `base` that have a `name`, by name, sorted by their `order`."""
    found = {}
    for module in pkgutil.iter_modules(import_module(package).__path__):
        for value in vars(import_module(f"{package}.{module.name}")).values():
            if isinstance(value, type) and issubclass(value, base) and "name" in vars(value):
                found[vars(value)["name"]] = value
    return dict(sorted(found.items(), key=lambda item: (vars(item[1]).get("order", 100), item[0])))
