"""The entry point. It imports as little as it can, since a hook pays for every import."""

import gc
import os
import sys


def run(argv: list[str]) -> int:
    if sys.getfilesystemencoding() == "ascii":  # As under LC_ALL=C. No path with an accent could be opened.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", sys.argv[0], *argv])
    named, words = (argv[1], argv[2:]) if argv[:1] == ["--home"] and argv[1:] else (None, argv)
    if len(words) == 3 and words[0] == "hook" and not (words[1].startswith("-") or words[2].startswith("-")):
        gc.disable()  # A hook ends before any garbage matters.
        from engine.cli.hook import respond

        os._exit(respond(named, words[1], words[2]))  # Its output is written, and shutting Python down takes a tenth.
    _prepare()
    from engine.cli.dispatch import dispatch

    code = dispatch(argv)
    gc.freeze()  # Or Python searches every object for cycles on its way out.
    return code


def _prepare() -> None:
    gc.set_threshold(100_000)  # A run makes many objects that live to its end, and hardly any cycles.
    if sys.stdout is None:  # pythonw, under Task Scheduler.
        sys.stdout = sys.stderr = open(os.devnull, "w")  # noqa: SIM115
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(encoding="utf-8", errors="replace")
    if "plugins" in __file__:
        from adapters.agent.claude_code import plugin_data_folder

        # The client tells only hooks where the plugin's config.json is. Commands and schedules need the same one.
        if folder := plugin_data_folder():
            os.environ.setdefault("CLAUDE_PLUGIN_DATA", str(folder))
