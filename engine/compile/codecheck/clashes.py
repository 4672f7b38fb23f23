"""Where an instruction file says the opposite of a fact. A false clash hides a true rule, so only plain ones count."""

import re
from collections import defaultdict

from core.language.clashes import RIVALS
from core.language.negation import is_negative
from core.language.stems import stem
from engine.compile.codecheck.instructions import Instruction
from engine.compile.codecheck.stances import CONDITION, Stance, stances, words_of

_NARROWS = set(words_of("for to in on with as before after"))
# These add nothing to the choice of a tool: "use pnpm for installing packages in this project".
_THE_TOOLS_JOB = _NARROWS | set(
    words_of(
        "install installs installing add manage managing management manager package packages dependency dependencies"
        " deps scripts commands test tests testing runner framework unit indent indentation and all every everything"
        " this its my our project projects repo repository code workspaces"
    )
)
# A command that only the project's own package manager is given.
_COMMAND = re.compile(
    r"(?:`|^``` )(?:\$ )?(npm|pnpm|yarn|bun|uv|poetry|pipenv|pdm) (?:install|ci|sync|add|run|test|build|lint|dev)\b"
    r"(?!.* (?:-g|--global)\b)"
)
_LINKS = set(words_of("is are be must should of at on to listens runs"))
_NUMBER = re.compile(r"v?\d[\d.]*")


class Clashes:
    def __init__(self, instructions: list[Instruction]) -> None:
        plain = [each for each in instructions if each.is_general and not each.text.startswith("```")]
        self._stances = [(stance, each) for each in plain for stance in stances(each.text) if stance.words]
        self._commands = [(found[1], each) for each in instructions if (found := _command(each))]
        self._said = {stance for each in instructions for stance in stances(each.text)}
        # A tool that the files name anywhere, other than to forbid it, has some use in the project.
        self._in_use = {word for each in instructions for word in _not_forbidden(each.text)}
        self._values: dict[tuple[str, ...], list[tuple[str, Instruction]]] = defaultdict(list)
        for each in instructions:
            if value := _value(each.text):
                self._values[value[0]].append((value[1], each))

    def with_fact(self, text: str) -> Instruction | None:
        """Files that say both things, as two of them may, decide nothing."""
        own = [stance for part in re.split(r"(?<=[.!]) ", text) for stance in stances(part) if stance.words]
        unsaid = (stance for stance in own if stance not in self._said)
        return next(filter(None, map(self._against, unsaid)), None) or self._other_value(text)

    def _against(self, mine: Stance) -> Instruction | None:
        stated = (each for theirs, each in self._stances if self._opposed(mine, theirs))
        shown = (each for tool, each in self._commands if mine.is_for and self._is_rival(_tool(mine), stem(tool)))
        return next(stated, None) or next(shown, None)

    def _is_rival(self, tool: str, other: str) -> bool:
        return tool != other and tool not in self._in_use and any({tool, other} <= row for row in RIVALS)

    def _opposed(self, mine: Stance, theirs: Stance) -> bool:
        tool, other = _tool(mine), _tool(theirs)
        if mine.is_for and theirs.is_for:
            return self._is_rival(tool, other)
        if mine.is_for == theirs.is_for:
            return False
        if mine.words == theirs.words or (tool and tool == other and (len(theirs.words) == 1 or len(mine.words) == 1)):
            return True
        # A ban covers each case of the thing. The file's one exception does not undo the user's ban.
        size = len(theirs.words)
        return mine.is_for and mine.words[:size] == theirs.words and mine.words[size] in _NARROWS

    def _other_value(self, text: str) -> Instruction | None:
        subject, number = _value(text) or ((), "")
        given = self._values.get(subject, [])
        agrees = any(f"{a}.".startswith(f"{b}.") for value, _ in given for a, b in ((value, number), (number, value)))
        return None if agrees else next((each for _, each in given if each.is_general), None)


def _tool(stance: Stance) -> str:
    """The tool that it chooses or bans for the whole project, if that is all that it says."""
    rest = [word for word in stance.words if word not in _THE_TOOLS_JOB and not _NUMBER.fullmatch(word)]
    if rest == ["bun"] and {"test", "script"} & set(stance.words):  # It is a runtime too.
        return ""
    return rest[0] if len(rest) == 1 and any(rest[0] in row for row in RIVALS) else ""


def _command(said: Instruction) -> re.Match[str] | None:
    is_plain = said.is_general and not (is_negative(said.text) or CONDITION.search(said.text))
    return _COMMAND.search(said.text) if is_plain else None


def _not_forbidden(text: str) -> tuple[str, ...]:
    return words_of(re.split(r"(?i)\b(?:not|never|no|avoid|instead of|rather than|over)\b|n['’]t\b", text)[0])


def _value(text: str) -> tuple[tuple[str, ...], str] | None:
    """The words around a sentence's one number, and that number."""
    words = [word for word in words_of(text) if word not in _LINKS]
    numbers = [word for word in words if _NUMBER.fullmatch(word)]
    subject = tuple(word for word in words if word not in numbers)
    return (subject, numbers[0].lstrip("v")) if len(numbers) == 1 and subject and not is_negative(text) else None
