"""doctor: each link, and the fix for any that is broken."""

from argparse import Namespace
from dataclasses import asdict

from core.home import Home
from engine.cli.output import emit, paint
from engine.upkeep.doctor import FAIL, OK, WARN, examine

_STYLES = {OK: "green", WARN: "yellow", FAIL: "red"}


def run(home: Home, args: Namespace) -> int:
    failed = False
    for name, finding in examine(home):
        failed |= finding.status == FAIL
        if args.json:
            emit({"check": name, **asdict(finding)})
            continue
        detail = paint(finding.detail).replace("\n", f"\n{'':<17}")
        print(f"{paint(finding.status.ljust(4), _STYLES[finding.status])}  {name:<9}  {detail}")
        if finding.fix:
            print(f"{'':<17}{paint(f'Fix: {finding.fix}', 'bold')}")
    return int(failed)
