"""Which projects have become part of another, and which the user keeps apart or has linked."""

from core import state_files
from core.files import Json, read_json, write_json
from core.home import Home


class Joins:
    def __init__(self, home: Home) -> None:
        self._file = home.file(state_files.JOINS)
        stored = read_json(self._file)
        self.joined: dict[str, str] = stored.get("joined", {})
        self.apart = set[str](stored.get("apart", ()))  # Only the user may join these again.
        self.retired = set[str](stored.get("retired", ()))  # Remotes whose memory went on with their one checkout.
        self.linked: list[tuple[str, str]] = [(one, other) for one, other in stored.get("linked", ())]
        self._saved = self._record()

    def chain(self, project: str) -> list[str]:
        """The project, then each that it became part of in turn."""
        chain = [project]
        while chain[-1] in self.joined and self.joined[chain[-1]] not in chain:
            chain.append(self.joined[chain[-1]])
        return chain

    def unite(self, old: str, new: str) -> None:
        if old in self.chain(new):  # A name that is taken up again.
            del self.joined[new]
            self.retired.discard(new)
        self.joined[old] = new
        self.apart.discard(old)

    def separate(self, old: str) -> None:
        self.joined.pop(old, None)
        self.retired.discard(old)
        self.apart.add(old)

    def save(self) -> None:
        if (record := self._record()) != self._saved:
            write_json(self._file, record)
            self._saved = record

    def _record(self) -> Json:
        kept = {"joined": dict(self.joined), "apart": sorted(self.apart), "retired": sorted(self.retired)}
        return {**kept, "linked": sorted(self.linked)}
