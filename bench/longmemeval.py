"""LongMemEval, knowledge updates: once a value has changed, is the new one what memory holds?

    python3 bench/longmemeval.py oracle_knowledge_update.json WORK_DIR --backend session

Each question's sessions are compiled in a home of their own under WORK_DIR. With `session`, answer the task files that
it lists and run it again. It ends by printing, for each question, the nearest facts with their status. The answers are
free text, and some ask for the earlier value, so a reader judges them.
"""

import argparse
import json
import os
import subprocess
import sys
from datetime import datetime, timedelta
from pathlib import Path

REPO = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(REPO))

from core.language.nearest import Nearest  # noqa: E402

WAITING = 3


def write_history(question, folder):
    folder.mkdir(parents=True, exist_ok=True)
    for number, (date, turns) in enumerate(zip(question["haystack_dates"], question["haystack_sessions"], strict=True)):
        start, name = datetime.strptime(date, "%Y/%m/%d (%a) %H:%M"), f"session-{number}"
        records = (
            {
                "parentUuid": f"{name}-{index - 1}" if index else None,
                "type": turn["role"],
                "message": {"role": turn["role"], "content": turn["content"]},
                "uuid": f"{name}-{index}",
                "timestamp": (start + timedelta(seconds=index)).isoformat() + "Z",
                "sessionId": name,
            }
            for index, turn in enumerate(turns)
        )
        (folder / f"{name}.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))


def mem(folder, *words):
    env = {"HOME": str(folder), "MEM_HOME": str(folder / "memory"), "PATH": os.defpath}
    command = [sys.executable, str(REPO / "mem.py"), *words]
    return subprocess.run(command, env=env, capture_output=True, encoding="utf-8", stdin=subprocess.DEVNULL)


def report(question, folder):
    facts = {fact["id"]: fact for fact in map(json.loads, mem(folder, "export").stdout.splitlines())}
    print(f"\n{question['question']}\n  answer: {question['answer']}")
    for key in Nearest((key, fact["text"]) for key, fact in facts.items()).to(question["question"], 5):
        print(f"  {facts[key]['status']}, {(facts[key]['at'] or '')[:10]}: {facts[key]['text']}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--backend", default="rules")
    parser.add_argument("--questions", type=int, default=20)
    args = parser.parse_args()
    answerable = [item for item in json.loads(args.data.read_bytes()) if not item["question_id"].endswith("_abs")]
    folders = {args.work.resolve() / f"{n:02}": item for n, item in enumerate(answerable[: args.questions], 1)}
    waiting = []
    for folder, question in folders.items():
        write_history(question, folder / "history")
        done = mem(folder, "backfill", str(folder / "history"), "--backend", args.backend, "--adopt", "--yes")
        if done.returncode not in (0, WAITING):
            sys.exit(done.stderr)
        waiting += sorted((folder / "memory/state/tasks").glob("*.md"))
    if waiting:
        print("Answer these, and run it again:", *waiting, sep="\n")
        return WAITING
    for folder, question in folders.items():
        report(question, folder)
    return 0


if __name__ == "__main__":
    sys.exit(main())
