"""A file of keys and values that is written once. A lookup is two reads, and needs no import worth the name."""

import io
from binascii import crc32

MAGIC = b"mem-cards 1\n"  # Change the number whenever old files would be misread.
_HEAD = len(MAGIC) + 8  # With the number of buckets and the file's size.
_KEYS_PER_BUCKET = 2


class Damaged(Exception):
    """The file is cut short, altered, or of another version."""


class Table:
    def __init__(self, file: io.RawIOBase | io.BytesIO, path: str = "") -> None:
        self._file, self.path = file, path
        head = self._read(0, _HEAD)
        self._buckets = _number(head, len(MAGIC))
        if not (head.startswith(MAGIC) and self._buckets and file.seek(0, 2) == _number(head, len(MAGIC) + 4)):
            file.close()
            raise Damaged(path)

    def close(self) -> None:
        self._file.close()

    def get(self, key: str) -> bytes:
        """Empty for a key that is not there."""
        wanted = key.encode("utf-8", "replace")
        slot = self._read(_HEAD + 8 * (crc32(wanted) % self._buckets), 12)
        start, checksum, end = _number(slot, 0), _number(slot, 4), _number(slot, 8)
        bucket = self._read(start, end - start) if _HEAD < start <= end < start + 2**26 else None
        if bucket is None or crc32(bucket) != checksum:
            raise Damaged(self.path)
        at = 0
        while at < len(bucket):
            middle = at + 8 + _number(bucket, at)
            name, at = bucket[at + 8 : middle], middle + _number(bucket, at + 4)
            if name == wanted:
                return bucket[middle:at]
        return b""

    def text(self, key: str) -> str:
        return self.get(key).decode("utf-8", "surrogatepass")

    def numbers(self, key: str) -> list[int]:
        return memoryview(self.get(key)).cast("I").tolist()

    def _read(self, start: int, size: int) -> bytes:
        self._file.seek(start)
        return self._file.read(size) or b""


def open_table(path: str) -> Table:
    return Table(io.FileIO(path), path)


def packed(values: dict[str, bytes]) -> bytes:
    buckets = [b""] * (len(values) // _KEYS_PER_BUCKET + 1)
    for key, value in values.items():
        name = key.encode("utf-8", "replace")
        buckets[crc32(name) % len(buckets)] += _bytes(len(name)) + _bytes(len(value)) + name + value
    slots, at = [], _HEAD + 8 * len(buckets) + 4
    for bucket in buckets:
        slots.append(_bytes(at) + _bytes(crc32(bucket)))
        at += len(bucket)
    return b"".join([MAGIC, _bytes(len(buckets)), _bytes(at), *slots, _bytes(at), *buckets])


def _number(data: bytes, at: int) -> int:
    return int.from_bytes(data[at : at + 4], "little")


def _bytes(number: int) -> bytes:
    return number.to_bytes(4, "little")
