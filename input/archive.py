"""The files inside a ZIP, tar, gzip or Zstandard archive. None is ever written to disk under its own name."""

import gzip
import os
import re
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import IO

from core.errors import Unreadable
from input import zstandard
from input.source import Source

MAX_MEMBERS = 500_000
MAX_EXPANDED_BYTES = 64 * 1024**3
MAX_RATIO = 800  # Chat exports shrink about 10 times. Deflate cannot pass 1,032, which only padding approaches.
RATIO_FREE_BYTES = 32 * 1024**2
MAX_DEPTH = 3
DAMAGE = (zipfile.BadZipFile, tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError, NotImplementedError)
DAMAGED = "the archive is damaged or cut short, as by a truncated download. Copy or download it again"


def members(source: Source) -> Iterator[Source]:
    with source.on_disk() as path:
        try:
            read = _zip_members if source.raw_head.startswith(b"PK") else _streamed_members
            yield from read(source, path)
        except DAMAGE as error:
            raise Unreadable(DAMAGED) from error


def checked_zip(file: Path | IO[bytes]) -> zipfile.ZipFile:
    """Refuses by the sizes in the directory. zipfile gives out no more of a member than its declared size."""
    archive = zipfile.ZipFile(file)
    entries = archive.infolist()
    try:
        packed = file.stat().st_size if isinstance(file, Path) else file.seek(0, os.SEEK_END)
        _check(len(entries), sum(entry.file_size for entry in entries), packed)
        for entry in entries:
            _check(1, entry.file_size, entry.compress_size)
            if entry.flag_bits & 1:
                raise Unreadable("the archive has a password. Unpack it first")
            if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise Unreadable("the archive uses a compression other than deflate. Unpack it first")
    except Unreadable:
        archive.close()
        raise
    return archive


def _check(count: int, expanded: int, packed: int) -> None:
    if count > MAX_MEMBERS:
        raise Unreadable(f"the archive holds more than the limit of {MAX_MEMBERS:,} files")
    if expanded > MAX_EXPANDED_BYTES:
        raise Unreadable(f"the archive expands to more than the limit of {MAX_EXPANDED_BYTES >> 30} GB")
    if expanded > max(RATIO_FREE_BYTES, packed * MAX_RATIO):
        raise Unreadable(f"the archive expands more than the limit of {MAX_RATIO} times. If you trust it, unpack it")


def _place(source: Source, name: str) -> Path:
    return source.path.joinpath(*(part for part in re.split(r"[\\/:]", name) if part not in ("", ".", "..")))


class _Zip:
    def __init__(self, source: Source, file: zipfile.ZipFile) -> None:
        self._file = file
        self.entries = {_place(source, entry.filename): entry for entry in file.infolist() if entry.file_size}

    def open(self, path: Path) -> IO[bytes]:
        return self._file.open(self._entry(path))

    def size(self, path: Path) -> int:
        return self._entry(path).file_size

    def _entry(self, path: Path) -> zipfile.ZipInfo:
        if path not in self.entries:
            raise FileNotFoundError(path)
        return self.entries[path]


def _zip_members(source: Source, path: Path) -> Iterator[Source]:
    with checked_zip(path) as file:
        archive = _Zip(source, file)
        yield from (replace(source, path=member, cursor={}, archive=archive) for member in sorted(archive.entries))


class _Spool:
    """One member at a time of an archive that can only be read from front to back."""

    def __init__(self, folder: str, packed: IO[bytes]) -> None:
        self._copy, self._packed = Path(folder, "member"), packed
        self._path: Path | None = None
        self._count = self._expanded = 0

    def hold(self, source: Source, name: str, member: IO[bytes] | gzip.GzipFile) -> Source:
        self._count += 1
        with open(self._copy, "wb") as copy:
            while block := member.read(1 << 20):
                self._expanded += copy.write(block)
                _check(self._count, self._expanded, self._packed.tell())
        self._path = _place(source, name)
        return replace(source, path=self._path, cursor={}, archive=self)

    def open(self, path: Path) -> IO[bytes]:
        self.size(path)
        return open(self._copy, "rb")

    def size(self, path: Path) -> int:
        if path != self._path:
            raise FileNotFoundError(path)
        return self._copy.stat().st_size


def _streamed_members(source: Source, path: Path) -> Iterator[Source]:
    with tempfile.TemporaryDirectory(prefix="mem-") as folder, open(path, "rb") as packed:
        spool = _Spool(folder, packed)
        if source.raw_head.startswith(zstandard.MAGIC):
            with zstandard.unpacked(packed) as stream:
                only = spool.hold(source, source.path.stem, stream)
            yield only
            return
        plain = gzip.GzipFile(fileobj=packed) if source.raw_head.startswith(b"\x1f\x8b") else packed
        is_tar = plain.read(262)[257:] == b"ustar"
        plain.seek(0)
        if not is_tar:
            yield spool.hold(source, source.path.stem, plain)
            return
        with tarfile.open(fileobj=plain, mode="r|") as tar:
            for entry in tar:
                if entry.isfile() and (member := tar.extractfile(entry)):
                    yield spool.hold(source, entry.name, member)
