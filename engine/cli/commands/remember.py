"""remember: store a fact in your own words."""

import sys
from argparse import ArgumentParser, Namespace

from core.home import Home
from core.notes.packages import package_in
from core.packages import package_at
from core.projects import USER
from core.vocabulary import KINDS
from engine.cli.diffs import show_fact_run
from engine.cli.output import Console, complain
from engine.correct import placing
from engine.correct import remember as remembering
from engine.cycle.publish import changing
from engine.recall.search.names import fact_named
from engine.recall.search.places import absolute
from input.redact import MARK


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("text", nargs="+", metavar="TEXT", help="one point, in your own words; - reads it from stdin")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--cwd", metavar="DIR", help="for this folder's project (default: the current one)")
    where.add_argument("--project", metavar="NAME", help="for this project; also `user` or `general`")
    where.add_argument("--user", dest="project", action="store_const", const=USER, help="for every project")
    parser.add_argument("--kind", choices=KINDS, help="default: that of the fact it replaces, or told from the wording")
    parser.add_argument("--note", metavar="NAME", help="file it in this note, which is created if need be")
    parser.add_argument("--replaces", metavar="ID", help="the fact that it supersedes")
    parser.add_argument("--pin", action="store_true", help="always inject it")


def run(home: Home, args: Namespace) -> int:
    text = sys.stdin.read() if args.text == ["-"] else " ".join(args.text)
    with changing(home, Console()) as workspace:
        knowledge = workspace.reconcile_notes()
        old = fact_named(knowledge, args.replaces) if args.replaces else None
        scope, project = placing.users_place(workspace, knowledge, args.project, args.cwd, old)
        topic = placing.topic_named(knowledge, scope, args.note) if args.note else ""
        here = "" if args.project else package_at(absolute(args.cwd or "."))
        replaces, package = (old.id, package_in(knowledge, old)) if old else ("", here)
        said = remembering.Statement(text, scope, project, args.kind, "", topic, replaces, args.pin, package)
        fact, run = remembering.remember(workspace, knowledge, said)
    if MARK in fact.text:
        complain("Something in it looked like a secret, and was left out.")
    status = show_fact_run(knowledge, fact, run, args.json)
    for other in [] if old else remembering.may_replace(knowledge, fact):
        complain(f"Still current: {other.text}\n  If that no longer holds, repeat this with --replaces {other.id}.")
    return status
