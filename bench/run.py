#!/usr/bin/env python3
"""Measures speed and memory on corpora made from a seed. docs/performance.md explains each row. Linux only."""

import argparse
import compileall
import json
import os
import platform
import sys
import tempfile
import venv
from dataclasses import asdict
from pathlib import Path

REPO = Path(__file__).resolve().parents[1]
sys.path.insert(1, str(REPO))

from speed import growth, hooks, reading, recalling  # noqa: E402
from speed.measure import Bench  # noqa: E402

ROWS = {
    "hook": hooks.hook,
    "search": recalling.search,
    "capture": reading.capture,
    "history": reading.history,
    "append": reading.append,
    "memory": reading.memory,
    "growth": growth.growth,
    "prompt": recalling.prompt,
}


def arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"default: all of {', '.join(ROWS)}")
    parser.add_argument("--scale", type=float, default=1, help="of the corpora; at 1 they need 3 GB in TMPDIR")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--json", action="store_true", help="print one JSON object per figure")
    args = parser.parse_args()
    if unknown := [row for row in args.rows if row not in ROWS]:
        parser.error(f"there is no row {unknown[0]}; the rows are {', '.join(ROWS)}")
    if not args.scale > 0:
        parser.error("--scale must be above 0")
    if not os.path.exists("/proc/self/io"):
        parser.error("the benchmarks need Linux, whose /proc counts what a process reads")
    return args


def clean_interpreter(folder):
    """Whatever is installed beside the usual one slows its start, which would flatter every ratio."""
    venv.create(folder, symlinks=True)
    for package in ("core", "input", "adapters", "engine"):
        compileall.compile_dir(REPO / package, quiet=1)
    return str(folder / "bin" / "python")


def show(figure, judged):
    verdict = (
        f"{'within' if figure.value <= figure.reach else 'OVER'} {figure.reach}" if figure.reach and judged else ""
    )
    print(f"{figure.work:<58}{figure.value:8.2f} {figure.unit:<8} {verdict:<11} {figure.detail}", flush=True)


def main():
    args = arguments()
    with tempfile.TemporaryDirectory(prefix="mem-bench-") as top:
        python = clean_interpreter(Path(top, "venv"))
        about = f"Python {platform.python_version()}, {os.cpu_count()} cores, seed {args.seed}, scale {args.scale}"
        print(about, file=sys.stderr)
        for row in args.rows or ROWS:
            with tempfile.TemporaryDirectory(dir=top) as folder:
                for figure in ROWS[row](Bench(Path(folder), python, args.seed, args.scale)):
                    if args.json:
                        print(json.dumps({"row": row, **asdict(figure), "load": os.getloadavg()[0]}), flush=True)
                    else:
                        show(figure, args.scale == 1)
            print(f"({row}: load average {os.getloadavg()[0]:.1f})", file=sys.stderr)


if __name__ == "__main__":
    main()
