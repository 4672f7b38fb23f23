import contextlib
import gzip
import io
import json
import random
import tarfile
import tracemalloc
import zipfile
from unittest import mock

from core.errors import Unreadable
from input.distill import distill
from input.source import Source
from support import formats as f
from support.formats import ASKED, FILES, write
from support.sandbox import InProcess


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def export(*names):
    return f.pretty([f.chatgpt(name) for name in names])


class Archives(InProcess):
    def ids(self, *paths):
        return [session["id"] for session in self.records("distill", *paths)]

    def refusal(self, name, content):
        return self.mem("distill", write(self.root / name, content), code=1).stderr

    def test_a_split_export_reads_the_same_packed_or_unpacked(self):
        members = {
            "conversations-000.json": export("a"),
            "conversations-001.json": export("b"),
            "user.json": '{"email": "x"}',
            "chat.html": "<html>All of it again.</html>",
            "file-1.png": b"\x89PNG\0",
            "export_manifest.json": "{}",
        }
        for name, content in members.items():
            write(self.root / "unpacked" / name, content)
        packed = write(self.root / "export.zip", zipped(members))
        self.assertEqual([self.ids(packed), self.ids(self.root / "unpacked")], [["a", "b"]] * 2)
        self.assertEqual(self.ids(packed, self.root / "unpacked"), ["a", "b"])

    def test_tar_gzip_nested_archives_and_databases_in_them_are_read(self):
        page = FILES["Takeout/MyActivity.json"][1].encode()
        with tarfile.open(self.root / "takeout.tgz", "w:gz") as tar:
            entry = tarfile.TarInfo("Takeout/My Activity/Gemini Apps/MyActivity.json")
            entry.size = len(page)
            tar.addfile(entry, io.BytesIO(page))
        write(self.root / "one.json.gz", gzip.compress(export("a").encode()))
        database = f.cursor_database(self.root / "state.vscdb", "k").read_bytes()
        write(self.root / "outer.zip", zipped({"inner.zip": zipped({"state.vscdb": database})}))
        for name in ("takeout.tgz", "one.json.gz", "outer.zip"):
            self.assertEqual(self.records("distill", self.root / name)[0]["turns"][0]["text"], ASKED)

    def test_a_members_name_writes_nothing(self):
        path = write(
            self.root / "in/export.zip",
            zipped({"../../conversations.json": export("a"), f"{self.root}/x.json": export("b")}),
        )
        self.backfill(path)
        self.assertEqual(len(self.facts()), 1)
        self.assertEqual(list(self.root.glob("*.json")) + list(path.parent.iterdir()), [path])

    def test_a_truncated_export_keeps_its_whole_conversations_and_says_why(self):
        done = self.mem("distill", write(self.root / "conversations.json", export("a", "b")[:-40]), "--json")
        self.assertEqual(json.loads(done.stdout)["id"], "a")
        self.assertIn("truncated download, after 1 whole entry", done.stderr)
        self.assertIn("truncated download", self.refusal("a.zip", zipped({"conversations.json": export("a")})[:-30]))
        self.assertIn("damaged at line 3", self.refusal("b.json", export("a").replace('"Ports"', "Ports")))

    def test_a_damaged_archive_is_reported_wherever_the_damage_is(self):
        whole, chance = zipped({"conversations.json": export("a")}), random.Random(1)
        for position in range(4, len(whole)):
            damaged = whole[:position] + bytes([whole[position] ^ chance.randrange(1, 256)]) + whole[position + 1 :]
            with contextlib.suppress(Unreadable):
                sessions = list(distill(Source(write(self.root / "export.zip", damaged))))
                self.assertEqual([session.turns[0].text for session in sessions], [ASKED], position)

    def test_each_limit_refuses_by_name(self):
        nested = zipped({"conversations.json": export("a")})
        for _ in range(3):
            nested = zipped({"inner.zip": nested})
        self.assertIn("limit of 3", self.refusal("nested.zip", nested))
        self.assertIn("limit of 800 times", self.refusal("bomb.zip", zipped({"conversations.json": bytes(40 << 20)})))
        self.assertIn("limit of 800 times", self.refusal("bomb.gz", gzip.compress(bytes(40 << 20))))
        self.assertIn("nested deeper", self.refusal("deep.json", '{"a":' * 200_000))
        self.assertIn("limit of 64 MB", self.refusal("long.jsonl", f.codex() + '{"a":"' + "x" * (65 << 20)))
        with mock.patch("input.archive.MAX_MEMBERS", 1):
            self.assertIn("limit of 1 files", self.refusal("many.zip", zipped({"a": "a", "b": "b"})))

    def test_an_export_is_read_as_a_stream(self):
        chat = json.dumps({**f.chatgpt(), "padding": "é" * 20_000}, ensure_ascii=False)
        path = write(self.root / "conversations.json", f"[{','.join([chat] * 1000)}]")
        tracemalloc.start()
        self.addCleanup(tracemalloc.stop)
        self.assertEqual(sum(len(session.turns) for session in distill(Source(path))), 2000)
        self.assertLess(tracemalloc.get_traced_memory()[1], path.stat().st_size / 4)
