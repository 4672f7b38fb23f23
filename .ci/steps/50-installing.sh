step "The schedule, with a real cron daemon and systemd's verifier"
cron=
if [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null; then  # Unpacked, not installed: no daemon starts on this machine.
  mkdir "$WORK/cron"
  (cd "$WORK/cron" && { apt-get download -qq cron || { apt-get update -qq && apt-get download -qq cron; }; } && dpkg -x cron_*.deb .)
  cron=$WORK/cron
fi
scrubbed MEM_TEST_CRON="$cron" python3 -m unittest discover tests -p 'test_real_schedulers.py'

step "Installing from a wheel"
python3 -m venv --without-pip "$WORK/from-wheel"
"$TOOLS/pip" -q --disable-pip-version-check --python "$WORK/from-wheel/bin/python" install .
scrubbed MEM_TEST_WHEEL="$WORK/from-wheel/bin/mem" python3 -m unittest discover tests -p 'test_install.py' -k wheel
