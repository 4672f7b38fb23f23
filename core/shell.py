"""Splits a shell line into the simple commands that it runs. `shlex` knows neither here-documents nor `$(...)`."""

_QUOTED_VALUES = ("-m", "-am", "--message", "--title", "--body", "--grep")


class Command:
    def __init__(self) -> None:
        self.words: list[str] = []
        self.inputs: list[str] = []  # Files that it is redirected from,
        self.outputs: list[str] = []  # and to.


def commands_in(line: str) -> list[Command]:
    """Of every chain, pipe, subshell and substitution. Comments, here-documents and messages are only text."""
    reader = _Reader(line)
    reader.read_until("")
    return [command for command in reader.found if command.words or command.outputs]


class _Reader:
    def __init__(self, line: str) -> None:
        self.line, self.at = line, 0
        self.found: list[Command] = []
        self._documents: list[str] = []  # The closing words of here-documents that begin on the next line.

    def read_until(self, closer: str) -> None:
        command = Command()
        while (char := self._peek()) and char != closer:
            if char in " \t\r" or self._peek(2) == "\\\n":
                self.at += 1 + (char == "\\")
            elif char == "#":
                self._take_until("\n")
            elif self._peek(2) in ("<(", ">(") or char == "(":
                self.at += 1 + (char != "(")
                self.read_until(")")
            elif char in "<>" or self._peek(2) == "&>":
                self._redirect(command, closer)
            elif char in ";&|)\n":
                self.found.append(command)
                command = Command()
                self.at += 1
                if char == "\n":
                    self._skip_documents()
            else:
                self._argument(command, closer)
        self.found.append(command)
        self.at += 1

    def _argument(self, command: Command, closer: str) -> None:
        is_message = self._peek() in "'\"" and command.words and command.words[-1] in _QUOTED_VALUES
        word = self._word(closer)
        if not (word.isdecimal() and self._peek() in ("<", ">")):  # As the 2 of `2>`.
            command.words.append("" if is_message else word)

    def _redirect(self, command: Command, closer: str) -> None:
        sign = self._take_while("<>&|")
        if sign == "<<" and self._peek() == "-":
            self.at += 1
        self._take_while(" \t")
        target = self._word(closer)
        if sign == "<<":
            self._documents.append(target)
        elif sign != "<<<" and not sign.endswith("&"):
            (command.outputs if ">" in sign else command.inputs).append(target)

    def _word(self, closer: str) -> str:
        parts = []
        while (char := self._peek()) and char not in " \t\r\n;&|<>()" and char != closer:
            self.at += char in "'\""
            if char == "'":
                parts.append(self._take_until("'"))
            elif char == '"':
                while self._peek() not in ('"', ""):
                    parts.append(self._piece('"$`\\'))
            else:
                parts.append(self._piece(" \t'\"$`\\;&|<>()#*?!"))
            self.at += char in "'\""
        return "".join(parts)

    def _piece(self, escapable: str) -> str:
        """One character, or a substitution. Another backslash stays, since on Windows it is part of a path."""
        char, following = self._peek(), self._peek(2)[1:]
        self.at += 1
        if char == "\\" and following and following in f"{escapable}\n":
            self.at += 1
            return following.strip("\n")
        if char == "`" or char + following == "$(":
            self.at += char == "$"
            self.read_until("`" if char == "`" else ")")
            return "$()"
        return char

    def _skip_documents(self) -> None:
        while self._documents and self._peek():
            if self._take_until("\n").strip() == self._documents[0]:
                del self._documents[0]
            self.at += 1

    def _peek(self, length: int = 1) -> str:
        return self.line[self.at : self.at + length]

    def _take_until(self, char: str) -> str:
        start, end = self.at, self.line.find(char, self.at)
        self.at = len(self.line) if end < 0 else end
        return self.line[start : self.at]

    def _take_while(self, chars: str) -> str:
        start = self.at
        while self._peek() and self._peek() in chars:
            self.at += 1
        return self.line[start : self.at]
