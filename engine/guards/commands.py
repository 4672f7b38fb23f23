"""What a shell line runs, and which files it changes, as far as its words show."""

import os

from core.shell import Command, commands_in

_SHELLS = {"sh", "bash", "zsh", "dash"}
# Words after which the real program is still to come.
_WRAPPERS = {
    "!", "{", "if", "then", "elif", "else", "do", "while", "until", "time", "sudo", "doas", "env", "command", "exec",
    "nice", "nohup", "timeout", "stdbuf", "xargs", "watch", "npx", "bunx", "uvx",
}  # fmt: skip
_RUNNERS = {"uv", "poetry", "pipenv", "pdm", "hatch", "pipx", "conda", "bundle", "npm", "pnpm", "yarn"}
_CHANGE_ALL = {"rm", "rmdir", "mv", "tee", "touch", "truncate", "unlink"}
_CHANGE_LAST = {"cp", "ln", "rsync"}
_GIT_OPTIONS_WITH_VALUES = ("-C", "-c", "--git-dir", "--work-tree")


def steps(line: str, cwd: str) -> list[tuple[Command, str]]:
    """Each simple command, with the folder that it runs in."""
    found = []
    for command in commands_in(line):
        found.append((command, cwd))
        for program, *rest in programs(command.words):
            if program in ("cd", "pushd") and rest:
                cwd = _absolute(rest[-1], cwd)
            elif program == "eval":
                found += steps(" ".join(rest), cwd)
            elif program in _SHELLS and (flags := [w for w in rest[:-1] if w[:2] != "--" and w[:1] + w[-1:] == "-c"]):
                found += steps(rest[rest.index(flags[0]) + 1], cwd)
    return found


def runs(command: Command, wanted: list[str]) -> bool:
    """Whether the first word is its program, and the others follow in order. An option alone goes with any program."""
    if wanted[0].startswith("-"):
        return _in_order(wanted, command.words)
    name, *rest = _program(wanted[0]), *wanted[1:]
    return any(
        program == name and _in_order(rest, given) and (name != "git" or _same_git_command(rest, given))
        for program, *given in programs(command.words)
    )


def programs(words: list[str]) -> list[list[str]]:
    """The words from each place where a program is named: `sudo pip install` runs both sudo and pip."""
    found, expected, after_option = [], True, False
    for at, word in enumerate(words[:40]):
        name, following = _program(word), words[at + 1 : at + 2]
        if word in ("-exec", "-execdir"):
            expected = True
        elif expected and not (word[:1] in "-0123456789" or "=" in word or word == "run"):
            found.append([name, *words[at + 1 :]])
            wraps = name in _WRAPPERS and following != ["-v"]
            wraps |= name in _RUNNERS and following in (["run"], ["exec"])
            expected = wraps or after_option or (name == "python" and following == ["-m"])
        # What follows an option may be its value, so the word after that is a candidate too.
        after_option = word.startswith("-") and word not in ("-m", "--", "-exec", "-execdir")
    return found


def files_of(command: Command, folder: str, reads: bool) -> list[str]:
    """Those that it changes; with `reads`, all that it names."""
    named = [*command.outputs, *(command.inputs if reads else ())]
    for program, *rest in programs(command.words):
        operands = [word for word in rest if word and not word.startswith("-")]
        in_place = program in ("sed", "perl") and any(w.startswith(("-i", "-pi", "-Ei", "--in-place")) for w in rest)
        if program == "git" and operands[:1] in (["rm"], ["mv"]):
            named += operands[1:]
        elif in_place:
            named += [word for word in operands if os.path.exists(_absolute(word, folder))]  # The rest is its script.
        elif program in _CHANGE_ALL or (reads and program not in ("echo", "printf")):
            named += operands
        elif program in _CHANGE_LAST:
            named += operands[-1:]
    return [_absolute(name, folder) for name in named]


def _program(word: str) -> str:
    name = word.replace("\\", "/").rpartition("/")[2].removesuffix(".exe")
    bare = name.rstrip("0123456789.")
    return bare if bare in ("python", "pip") else name


def _in_order(wanted: list[str], given: list[str]) -> bool:
    left = iter(_spelled_out(given))
    return all(word in left for word in _spelled_out(wanted))


def _spelled_out(words: list[str]) -> list[str]:
    """`--env=prod` is `--env prod`, and `-fr` is `-rf`."""
    parts = (part for word in words for part in (word.split("=", 1) if word.startswith("--") else [word]))
    return ["".join(sorted(part)) if part[:1] == "-" and part[1:].isalpha() else part for part in parts]


def _same_git_command(wanted: list[str], given: list[str]) -> bool:
    """`git stash push` is no `git push`."""
    return _git_command(wanted) in ("", _git_command(given))


def _git_command(words: list[str]) -> str:
    pairs = zip(["", *words], words, strict=False)
    return next((word for before, word in pairs if word[:1] != "-" and before not in _GIT_OPTIONS_WITH_VALUES), "")


def _absolute(path: str, folder: str) -> str:
    return os.path.normpath(os.path.join(folder, os.path.expanduser(path)))
