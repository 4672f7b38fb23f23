"""Every command: its group, its module and its line in --help. A module is imported only when its command runs.

For a command `name`, the module has `name(home, args) -> int`, and `name_arguments(parser)` if it takes any.
"""

GROUPS: dict[str, dict[str, tuple[str, str]]] = {
    "Everyday": {
        "search": ("commands.search", "find facts and past conversations"),
        "context": ("commands.sessions", "a short brief of what bears on a task"),
        "remember": ("commands.remember", "store a fact in your own words"),
        "forget": ("commands.forget", "erase a fact, a session or some text, for good"),
        "view": ("commands.view", "open your memory in a browser"),
        "status": ("commands.status", "what is stored, what is queued and which model is used"),
    },
    "Getting started": {
        "demo": ("commands.demo", "compile a small sample history, with no model"),
        "setup": ("commands.setup", "choose the history, the model and background updates"),
        "backfill": ("commands.backfill", "compile old history into a staged run"),
        "adopt": ("commands.backfill", "promote staged runs into the notes"),
        "install": ("commands.install", "add or remove the hooks, commands and schedule"),
        "integrations": ("commands.integrations", "hand memory to other agents"),
        "doctor": ("commands.doctor", "check each link, and print the fix"),
    },
    "Looking closer": {
        "show": ("commands.sessions", "a note without its quotes"),
        "why": ("commands.sessions", "a fact's receipts, and what it replaced"),
        "sessions": ("commands.sessions", "the stored sessions"),
        "inject": ("commands.inject", "what a new session in a folder receives"),
        "export": ("commands.status", "every fact, as JSON lines"),
        "log": ("commands.review", "the runs that changed the notes"),
    },
    "Correcting": {
        "move": ("commands.remember", "file a fact in another note"),
        "pin": ("commands.remember", "always inject a fact"),
        "resolve": ("commands.remember", "settle a disputed pair"),
        "review": ("commands.review", "accept or reject staged runs and disputes"),
        "undo": ("commands.review", "take back a run"),
        "tidy": ("commands.review", "propose joining near-twins and retiring outdated facts"),
    },
    "Travelling": {
        "sync": ("commands.share", "keep the notes in step with a git remote"),
        "share": ("commands.share", "publish chosen facts to your team, or pull theirs"),
    },
    "The pipeline": {
        "cycle": ("commands.backfill", "capture, refresh and merge"),
        "capture": ("commands.capture", "queue transcripts that changed"),
        "refresh": ("commands.backfill", "distil what is queued, and extract atoms"),
        "merge": ("commands.backfill", "merge pending atoms into the notes"),
        "recompile": ("commands.backfill", "rebuild the notes from the stored conversations"),
        "distill": ("commands.distill", "show a file's conversation, storing nothing"),
    },
    "Upkeep": {
        "check": ("commands.check", "verify receipts, fates, notes and the index"),
        "config": ("commands.status", "show or validate the configuration"),
        "eval": ("commands.eval", "score the memory against your gold set"),
        "hook": ("hook", "what an agent runs when a session starts or ends"),
        "mcp": ("commands.mcp", "serve memory to agents over MCP on stdio"),
    },
}
COMMANDS = {name: entry for group in GROUPS.values() for name, entry in group.items()}
