"""Which shell lines and which files a guard covers."""

import random
import unittest

from engine.guards.commands import files_of, runs, steps
from engine.guards.paths import covers

COMMIT = "git commit -m \"$(cat <<'EOF'\nDon't run this (ever:\ngit push --force\nEOF\n)\""
LINES = {
    "git push --force": (
        [
            "git push --force", "git  push origin main --force", "make&&git push --force", "a | b; git push --force &",
            "(cd x; git push --force)", "GIT_TRACE=1 /usr/bin/git -C api push --force 2>&1", "git push '--force'",
            "sudo -u ci git push --force", "timeout 30 git push \\\n --force", "bash -lc 'git push --force'",
            'echo "$(git push --force)"', "x=`git push --force`", "if true; then git push --force; fi",
            f"{COMMIT} && git push --force", "cat <<-E >x\n\tit's\n\tE\ngit push --force", "# it's\ngit push --force",
            r"C:\Git\git.exe push --force", "git push --force>log", "for r in a b; do git push $r --force; done",
        ],
        [
            "git push", "git push --force-with-lease", "git --force push", "git push; rm --force x", COMMIT,
            'echo "git push --force"', "echo git push --force", "git commit -m 'no; git push --force'",
            "git push # --force", "cat <<E\ngit push --force\nE", 'echo "a \\" ; git push --force"',
            "echo '$(git push --force)'", "git stash push --force", "legit push --force", "cat <<< 'git push --force'",
        ],
    ),
    "pip install": (
        ["pip3 install x", "python3.12 -m pip install x", "uv run pip install x", ".venv/bin/pip -q install x"],
        ["uv pip install x", "python -m uv pip install x", "grep pip install", "pipx install x"],
    ),
    "npm": (["cd web && npm ci", "find . -exec npm ci ;"], ["which npm", "command -v npm", "sudo apt install npm"]),
    "--no-verify": (["git commit --no-verify"], ['git commit -m "--no-verify"']),
    "rm -rf": (["rm -fr x", "ls | xargs -n 1 rm -rf"], ["rm -r x"]),
    "kubectl --context prod": (["kubectl get pods --context=prod"], ["kubectl --context=prod-eu get pods"]),
}  # fmt: skip


def matches(guard, line):
    return any(runs(command, guard.split()) for command, _ in steps(line, "/app"))


class Matching(unittest.TestCase):
    def test_a_command_matches_by_its_words_and_not_inside_text(self):
        for guard, (refused, allowed) in LINES.items():
            self.assertEqual([line for line in refused + allowed if matches(guard, line)], refused, guard)

    def test_whatever_follows_a_guarded_command_it_is_still_found(self):
        chance, pieces = random.Random(1), [*"'\"`()\\<>&|;#\n -", "$(", "<<", "sh -c", "eval", "cd", "a", "2"]
        for _ in range(500):
            line = "git push\n" + "".join(chance.choices(pieces, k=12))
            self.assertTrue(matches("git push", line), line)

    def test_the_files_that_a_line_changes(self):
        for line, changed in {
            "cat a >b 2>>c </d 2>&1": ["/app/b", "/app/c"],
            "cd gen && rm -f a 'b c'": ["/app/gen/a", "/app/gen/b c"],
            "cp gen/a /b; grep x gen/a": ["/b"],
            "echo x | sudo tee ../a": ["/a"],
        }.items():
            found = [file for command, folder in steps(line, "/app") for file in files_of(command, folder, False)]
            self.assertEqual(found, changed, line)

    def test_a_glob_reads_as_in_gitignore(self):
        for glob, (inside, outside) in {
            "*.lock": ("a/b/uv.lock", "a/uv.lock.md"),
            "gen/": ("src/gen/a/b.py", "src/genesis.py"),
            "src/*.py": ("src/a.py", "lib/src/a.py"),
            "src/**/*.py": ("src/a.py", "src/a/b.js"),
            "./README.md": ("README.md", "docs/README.md"),
            "app": ("app/a", "a"),
            "pages/[id].tsx": ("pages/[id].tsx", "pages/i.tsx"),
        }.items():
            self.assertEqual([covers(glob, f"/app/{path}", "/app") for path in (inside, outside)], [True, False], glob)
