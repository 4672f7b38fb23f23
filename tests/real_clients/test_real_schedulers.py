import os
import shlex
import shutil
import subprocess
import sys
import unittest

from support import REPO
from support.fake_claude import Hooked
from support.sandbox import Sandbox

CRON = os.environ.get("MEM_TEST_CRON")  # A folder with Debian's cron package unpacked in it.
FACT = "The staging server listens on port 8443."

# The spool, /run and cron's files in /etc are private to this namespace, so the machine's own are never touched.
_IN_THE_NAMESPACE = """set -e
mount -t tmpfs none /var/spool; mount -t tmpfs none /run; mkdir -p /var/spool/cron/crontabs
for place in /etc/cron.d /etc/crontab; do
  if [ -d $place ]; then mount -t tmpfs none $place; elif [ -e $place ]; then mount --bind /dev/null $place; fi
done
mine() {{ env PATH={bin} {install} "$@"; }}
echo '0 5 * * * echo theirs' | {bin}/crontab -
mine --yes; mine --yes
{bin}/crontab -l > {root}/installed
sed 's/^17 [*] [*] [*] [*]/@reboot/' {root}/installed | {bin}/crontab -
env -i {cron} -f &
for _ in $(seq 600); do grep -qs 'Run 1' {log} && break; sleep 0.1; done
mine --yes --uninstall
{bin}/crontab -l > {root}/uninstalled
"""


class Schedulers(Hooked, Sandbox):
    def setUp(self):
        super().setUp()
        self.home = self.root / "100% 'my' $memory é"
        self.env["MEM_HOME"] = str(self.home)
        self.name_backend("rules")

    @unittest.skipUnless(CRON, "no cron daemon is set up: run .ci/run as root")
    def test_a_real_cron_daemon_runs_the_cycle_and_other_lines_are_kept(self):
        self.said(FACT)
        (self.root / "bin/crontab").symlink_to(f"{CRON}/usr/bin/crontab")
        paths = {"bin": self.root / "bin", "root": self.root, "log": self.home / "state/logs/cycle.log"}
        words = {name: shlex.quote(str(path)) for name, path in {**paths, "cron": f"{CRON}/usr/sbin/cron"}.items()}
        script = _IN_THE_NAMESPACE.format(install=shlex.join([sys.executable, str(REPO / "install.py")]), **words)
        command = ["unshare", "--mount", "--net", "--pid", "--fork", "--kill-child", "--mount-proc", "sh", "-c", script]
        done = subprocess.run(command, env={**self.env, "PATH": "/usr/bin:/bin"}, capture_output=True, text=True)
        self.assertEqual((done.returncode, self.texts()), (0, [FACT]), done.stdout + done.stderr)
        self.assertEqual(len((self.root / "installed").read_text().splitlines()), 2)
        self.assertEqual((self.root / "uninstalled").read_text(), "0 5 * * * echo theirs\n")

    @unittest.skipUnless(shutil.which("systemd-analyze"), "systemd-analyze is not installed")
    def test_systemd_accepts_the_units(self):
        (self.root / "bin/systemctl").symlink_to(shutil.which("true"))
        self.mem("install", "--yes", "--schedule", "systemd")
        units = sorted((self.user_home / ".config/systemd/user").iterdir())
        command = [shutil.which("systemd-analyze"), "--user", "verify", *units]
        done = subprocess.run(
            command, env={**self.env, "XDG_RUNTIME_DIR": str(self.root)}, capture_output=True, text=True
        )
        self.assertEqual((len(units), done.returncode), (2, 0), done.stderr)
        self.assertNotIn("memory-agent.", done.stderr)
