"""The files and commands that a fact names, and those that a tool call touches, in forms that can be compared."""

from core.shell import commands_in

MOST_COMMANDS = 12
_WRAPPERS = frozenset(["sudo", "env", "time", "nice", "timeout", "exec", "command", "do", "then", "if", "!", "{"])
_SEARCHES = frozenset(["grep", "rg", "ag", "ack", "egrep", "select-string"])
# These say nothing of the work at hand. The files that they are given do.
_PLUMBING = _SEARCHES.union(
    """[ [[ awk cat cd cp cut diff done echo export fi find for head ls mkdir mv nl printf pwd read rm sed set sleep
    sort tail tee test touch tr true uniq wc which while xargs""".split()  # noqa: SIM905
)
_LOOKING = frozenset(
    "add api branch check diff fetch get git grep issue list log python show status view".split()  # noqa: SIM905
)
_PLAIN_NAMES = frozenset(["makefile", "dockerfile", "justfile", "gemfile", "rakefile", "procfile", "jenkinsfile"])
# A repository has many of each, or opens them in every session.
_COMMONPLACE = frozenset(
    """__init__ app apps build cargo config dist doc docs index lib main mod package packages pyproject readme scripts
    src test tests tsconfig types utils venv""".split()  # noqa: SIM905
)
_AROUND_A_PATH = str.maketrans(dict.fromkeys("`'\"“”‘’()<>,;:!?=|、。「」（）", " ") | {"\\": "/"})


class Shell:
    """What a command line does: the programs with their leading words, the files, and what it searches for."""

    def __init__(self, line: str) -> None:
        self.runs: list[list[str]] = []
        self.files: list[str] = []
        self.searches: list[str] = []
        for command in commands_in(line)[:MOST_COMMANDS]:
            self._take([word for word in command.words if word and word[0] != "-" and "=" not in word])
            self.files += filter(is_a_file, command.inputs + command.outputs)

    def _take(self, words: list[str]) -> None:
        while words and (words[0] in _WRAPPERS or words[0].isdecimal()):
            words = words[1:]
        if not words:
            return
        program, rest = words[0].replace("\\", "/").rpartition("/")[2].lower(), words[1:]
        if program in _SEARCHES and rest:
            self.searches.append(rest.pop(0))
        self.files += [word for word in (words[0], *rest) if is_a_file(word)]
        if program not in _PLUMBING:
            self.runs.append([program, *(word.lower() for word in rest[:3] if "/" not in word and " " not in word)])


def command_key(run: list[str]) -> str:
    """A program and its subcommand. `npm run test` is `npm test`."""
    return " ".join([word for word in run if word != "run"][:2])


def action_of(key: str) -> str:
    """What a command does, in the word that a rule would use. Empty for one that only looks or prepares."""
    word = key.rpartition(" ")[2]
    return word if word not in _LOOKING and word.isalpha() else ""


def commands_named(text: str) -> set[str]:
    spans = (span for span in text.split("`")[1::2] if " " in span and (span[0].islower() or span[0] == "."))
    return {key for span in spans for run in Shell(span).runs if " " in (key := command_key(run))}


def is_a_file(word: str) -> bool:
    name = word.replace("\\", "/").rpartition("/")[2].lower()
    stem, dot, ending = name.rpartition(".")
    typed = bool(dot) and ending.isalnum() and ending[0].isalpha() and (len(stem) != 1 or len(ending) > 1)  # Not e.g.
    return " " not in word and "//" not in word and (typed or name in _PLAIN_NAMES)


def paths_named(text: str) -> set[str]:
    """In lower case. A folder ends in a slash, and `*.sql` stands for a kind of file."""
    words = text.translate(_AROUND_A_PATH).split()
    if not text.isascii():  # Japanese and Chinese put no space around a path.
        words += "".join(char if char.isascii() else " " for char in " ".join(words)).split()
    return {path for word in words if (path := _path(word.rstrip(".").lower()))}


def _path(word: str) -> str:
    if "//" in word or not ("." in word or "/" in word or word in _PLAIN_NAMES):
        return ""
    parts = [part for part in word.split("/") if part not in ("", ".", "..", "~")]
    fixed = next((n for n, part in enumerate(parts) if "*" in part or "{" in part), len(parts))
    if 0 < fixed < len(parts):
        return "/".join(parts[:fixed]) + "/"
    if fixed < len(parts):
        return parts[-1] if parts[-1].startswith("*.") else ""
    if parts and is_a_file(word):
        return "/".join(parts)
    return "/".join(parts) + "/" if "/" in word and parts else ""


def is_commonplace(named: str) -> bool:
    return all(part.lstrip(".").partition(".")[0] in _COMMONPLACE for part in named.strip("/").split("/"))


def key_of(named: str) -> str:
    """The last part of a path, under which the index lists it."""
    return named.rstrip("/").rpartition("/")[2]


def keys_for(path: str) -> list[str]:
    """Where to look for all that `covers` a file."""
    *folders, name = path.lower().strip("/").split("/")
    return [name, *reversed(folders[-8:]), f"*.{name.rpartition('.')[2]}"]


def covers(named: str, path: str) -> bool:
    """`path` has forward slashes. A fact may leave out the folders above what it names."""
    path = f"/{path.lower().strip('/')}"
    if named.startswith("*."):
        return path.endswith(named[1:])
    return f"/{named}" in f"{path}/" if named.endswith("/") else path.endswith(f"/{named}")
