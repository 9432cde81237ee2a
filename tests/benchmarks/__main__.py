import argparse
import os
import platform
import subprocess
import sys
from importlib import import_module

GROUPS = (
    "fitting",
    "awkward",
    "classes",
    "categories",
    "paths",
    "features",
    "steps",
    "frames",
    "million",
    "first_use",
    "processes",
    "reading",
    "growth",
    "limits",
)

parser = argparse.ArgumentParser(prog="python -m tests.benchmarks")
parser.add_argument("groups", nargs="*", metavar="GROUP", help=", ".join(GROUPS))
groups = parser.parse_args().groups or GROUPS
if unknown := set(groups) - set(GROUPS):
    parser.error(f"no such group: {', '.join(unknown)}")
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
# Settings that pin OpenBLAS to an older processor would slow the peers.
for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
    os.environ.pop(name, None)
if len(groups) == 1:
    print(f"\n## {groups[0]}", flush=True)
    import_module(f"{__package__}.{groups[0]}").run()
else:
    print(
        platform.platform(),
        f"{os.cpu_count()} cores, Python {platform.python_version()}",
        flush=True,
    )
    # A process each, so that one group's threads and garbage do not slow the next.
    for group in groups:
        subprocess.run([sys.executable, "-m", __package__, group], check=True)
