"""share: publish chosen facts to your team, or pull theirs."""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from dataclasses import asdict

from core.errors import MemError, UsageError
from core.home import Home
from core.notes import marks
from core.notes.knowledge import Knowledge
from core.projects import Projects
from core.text import count, shorten
from engine.cli.output import Console, complain, confirm, emit, has_terminal, say
from engine.cycle.publish import changing
from engine.exchange.share import publish
from engine.exchange.share.branch import BRANCH, Branch, Contents, SharedFact
from engine.exchange.share.publish import Publisher
from engine.exchange.share.pull import pull

REFUSALS_SHOWN = 5


def arguments(parser: ArgumentParser) -> None:
    parser.usage = (
        "mem share [ID...] [--note NAME] [--all]\n       mem share withdraw (ID... | --all)\n       mem share pull"
    )
    parser.add_argument("words", nargs="*", metavar="ID", help="facts to publish; with none, lists what you could")
    parser.add_argument("--note", action="append", default=[], metavar="NAME", help="every fact of this note")
    parser.add_argument("--all", action="store_true", help="every fact of the project")
    parser.add_argument("--cwd", metavar="DIR", help="a folder of the project; default: the current one")
    parser.add_argument("--remote", metavar="NAME", help="which of the project's remotes; default: origin")
    parser.add_argument("--dry-run", action="store_true", help="only show the preview")
    parser.add_argument("--yes", action="store_true", help="ask nothing")


def run(home: Home, args: Namespace) -> int:
    action, ids = (args.words[0], args.words[1:]) if args.words[:1] in (["pull"], ["withdraw"]) else ("", args.words)
    if action == "pull" and (ids or args.note or args.all or args.dry_run):
        raise UsageError("`share pull` takes only --cwd and --remote. It stages a run, and changes no note.")
    if action == "withdraw" and (args.note or not (ids or args.all)):
        raise UsageError("`share withdraw` needs the ids of shared facts, or --all. `share` lists them.")
    folder = os.path.abspath(os.path.expanduser(args.cwd or "."))
    if not os.path.isdir(folder):
        raise MemError(f"{folder} is not a folder. Give --cwd a folder of the project.")
    branch = Branch(home, folder, args.remote, has_terminal())
    project = Projects(home).resolve(folder) or folder
    if action == "pull":
        return _pull(home, args, branch, project)
    if action == "withdraw":
        return _withdraw(home, args, branch, ids)
    with changing(home, Console()) as workspace:
        knowledge = workspace.reconcile_notes()
    if not (ids or args.note or args.all):
        return _list(home, args, Publisher(home, branch), knowledge, project)
    return _publish(home, args, branch, publish.choose(knowledge, project, ids, args.note, args.all))


def _publish(home: Home, args: Namespace, branch: Branch, cards: list[SharedFact]) -> int:
    publisher = Publisher(home, branch)
    fresh = [card for card in cards if not publisher.is_shared(card)]
    publisher.require_mine([card.id for card in fresh])
    if not fresh:
        complain("Those facts are shared already." if cards else "This project has no facts to share.")
        return 0
    author = branch.author
    heading = f"This is all that goes to {branch.label}, as {author.name} <{author.email}>:"
    if done := _agreed(args, heading, fresh, "Git history keeps it for good. Share it?"):
        publisher.publish(fresh)
    closing = f"Shared {count(len(fresh), 'fact')}. Teammates get it with `mem share pull`."
    return _finish(args, fresh, "shared" if done else "preview", closing)


def _withdraw(home: Home, args: Namespace, branch: Branch, given: list[str]) -> int:
    publisher = Publisher(home, branch)
    shared = publisher.contents.facts
    ids = [publish.match_id(name, list(shared), "shared fact") for name in given]
    ids = list(dict.fromkeys(ids + [name for name in shared if args.all and publisher.is_mine(name)]))
    publisher.require_mine(ids)
    if not ids:
        complain("You have shared nothing here.")
        return 0
    cards = [shared[name].card for name in ids]
    if done := _agreed(args, f"To withdraw from {branch.label}:", cards, "Withdraw it?"):
        publisher.withdraw(ids)
    closing = f"Withdrew {count(len(ids), 'fact')}. Teammates see that at their next pull. Git history keeps the text."
    return _finish(args, cards, "withdrawn" if done else "preview", closing)


def _agreed(args: Namespace, heading: str, cards: Sequence[SharedFact], question: str) -> bool:
    asks = not (args.yes or args.dry_run) and has_terminal()
    if asks or not args.json:
        show = complain if args.json else say
        show(heading)
        for card in cards:
            show(f"  {card.id}  {card.text}  ({', '.join(filter(None, [card.kind, card.topic, card.date]))})")
    return confirm(question) if asks else bool(args.yes and not args.dry_run)


def _finish(args: Namespace, cards: Sequence[SharedFact], state: str, closing: str) -> int:
    if args.json:
        for card in cards:
            emit({**asdict(card), "state": state})
    elif state != "preview":
        say(closing, "green")
    if state == "preview" and not args.dry_run:
        complain("Nothing was pushed." + ("" if has_terminal() else " Add --yes to go ahead."))
        return 1
    return 0


def _list(home: Home, args: Namespace, publisher: Publisher, knowledge: Knowledge, project: str) -> int:
    shared = publisher.contents.facts
    cards = [publish.shared_form(note, fact) for note, fact in publish.shareable(knowledge, project)]
    rows = [(c, "shared" if publisher.is_shared(c) else "changed" if c.id in shared else "private") for c in cards]
    current = {card.id for card in cards}
    rows += [
        (item.card, "outdated") for name, item in shared.items() if name not in current and publisher.is_mine(name)
    ]
    for card, state in rows:
        if args.json:
            emit({**asdict(card), "state": state})
        else:
            say(f"{card.id}  {state:<8}  {card.text}")
    if not args.json:
        say(f"Publish with: {home.command} share ID..." if cards else "This project has no facts to share.", "dim")
        if any(state == "outdated" for _, state in rows):
            say(f"Outdated ones are shared, but no longer in your notes: {home.command} share withdraw ID...", "dim")
    return 0


def _pull(home: Home, args: Namespace, branch: Branch, project: str) -> int:
    contents = branch.read()
    _show_refusals(contents)
    with changing(home, Console()) as workspace:
        pulled = pull(workspace, project, contents)
    if args.json:
        offered = [
            {**asdict(item.card), "author": item.author.name, "email": item.author.email} for item in pulled.offered
        ]
        withdrawn = [{"id": fact.id, "text": fact.text} for fact in pulled.withdrawn]
        run = pulled.run and pulled.run.id
        emit({"run": run, "offered": offered, "withdrawn": withdrawn, "refused": sorted(contents.refused)})
    elif not pulled.run:
        say(f"Nothing new on {branch.label}." if contents.tip else f"{branch.place} has no branch {BRANCH} yet.")
    else:
        for item in pulled.offered:
            say(f"+ {item.card.text}  ({item.author.name})", "green")
        for fact in pulled.withdrawn:
            say(f"- {fact.text}  (withdrawn by {marks.mark(fact, marks.AUTHOR)})", "red")
        disputes = f" It would leave {count(pulled.disputed, 'fact')} disputed." if pulled.disputed else ""
        say(f"Run {pulled.run.id} is staged.{disputes} Accept or reject it with: {home.command} review")
    return 0


def _show_refusals(contents: Contents) -> None:
    for path, reason in list(contents.refused.items())[:REFUSALS_SHOWN]:
        complain(f"Refused {shorten(path, 80)} on the branch {BRANCH}: {reason}.")
    if len(contents.refused) > REFUSALS_SHOWN:
        complain(f"Refused {count(len(contents.refused) - REFUSALS_SHOWN, 'more file')}.")
