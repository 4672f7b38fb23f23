"""Every command: its group and its line in --help. Its module has its name, and is imported only when it runs.

A module has `run(home, args) -> int`, and `arguments(parser)` if the command takes any.
"""

GROUPS: dict[str, dict[str, str]] = {
    "Getting started": {
        "backfill": "compile your history into notes",
        "setup": "choose the history, the model and background updates",
        "status": "what is stored, what is queued and which model is used",
    },
    "Every day": {
        "search": "find facts and past conversations",
        "show": "the notes, your rules, or what is known about you or a file",
        "why": "who said a fact and when, and what it replaced",
        "handoff": "where the work here stands, for you or the next agent",
        "view": "open your memory in a browser",
        "remember": "store a fact in your own words",
        "forget": "erase a fact, a session or some text, for good",
        "undo": "take back a run",
    },
    "Setting up": {
        "demo": "compile a small sample history, with no model",
        "adopt": "promote staged runs into the notes",
        "install": "add or remove the hooks, commands and schedule",
        "integrations": "hand memory to other agents",
        "doctor": "check each link, and print the fix",
    },
    "Looking closer": {
        "context": "a short brief of what bears on a task",
        "sessions": "the stored sessions",
        "projects": "list projects, and join, split or link them",
        "inject": "what a new session in a folder receives",
        "export": "every fact, as JSON lines",
        "log": "the runs that changed the notes",
    },
    "Correcting": {
        "move": "file a fact in another note",
        "pin": "always inject a fact, or write it to AGENTS.md",
        "guard": "refuse the commands or edits that break a rule",
        "resolve": "settle a disputed pair",
        "review": "accept or reject staged runs and disputes",
        "tidy": "propose joining near-twins and retiring outdated facts",
    },
    "Travelling": {
        "sync": "keep the notes in step with a git remote",
        "share": "publish chosen facts to your team, or pull theirs",
    },
    "The pipeline": {
        "cycle": "capture, refresh and merge",
        "capture": "queue transcripts that changed",
        "refresh": "distil what is queued, and extract atoms",
        "merge": "merge pending atoms into the notes",
        "recompile": "rebuild the notes from the stored conversations",
        "distill": "show a file's conversation, storing nothing",
    },
    "Upkeep": {
        "check": "verify receipts, fates, notes and the index",
        "config": "show or validate the configuration",
        "eval": "score the memory against your gold set",
        "hook": "what an agent runs when a session starts or ends",
        "mcp": "serve memory to agents over MCP on stdio",
    },
}
FIRST_GROUPS = ("Getting started", "Every day")  # All that `--help` lists without `--all`.
COMMANDS = {name: entry for group in GROUPS.values() for name, entry in group.items()}
