"""How often a gold question finds its fact: python3 bench/gold_search.py HOME GOLD.jsonl... [--misses]

HOME is a memory home compiled from the history that the gold describes; a copy of it is searched. A question counts
if some current fact matches its `expect` pattern. It is asked in the project of its session.
"""

import argparse
import json
import os
import shutil
from pathlib import Path

from throwaway import mem, throwaway_home

from engine.upkeep.evals.gold import matches

MODES = {"facts and turns": (), "--only facts": ("--only", "facts")}


def questions(path, facts, sessions):
    for item in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        right = {fact["id"] for fact in facts if matches(item.get("expect", ()), fact["text"])}
        folder = next(
            (record["cwd"] for record in sessions if record["session"].endswith(item.get("session", "?"))), None
        )
        if right and item.get("question"):
            yield item, right, ("--cwd", folder) if folder else ("--all",)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    parser.add_argument("gold", type=Path, nargs="+")
    parser.add_argument("--misses", action="store_true", help="print the questions that fail")
    args = parser.parse_args()
    with throwaway_home():
        shutil.copytree(args.home, os.environ["MEM_HOME"])
        facts = [fact for fact in mem("export") if fact["status"] != "superseded"]
        for path in args.gold:
            asked = list(questions(path, facts, mem("sessions", "--all")))
            for name, mode in MODES.items():
                missed = [
                    item
                    for item, right, place in asked
                    if not right & {hit["id"] for hit in mem("search", item["question"], *place, *mode, "--limit", "5")}
                ]
                print(f"{path.name}, {name}: {len(asked) - len(missed)} of {len(asked)} in the top five")
                for item in missed if args.misses else ():
                    print(f"  {item['id']}: {item['question']}")


if __name__ == "__main__":
    main()
