need clients
need browser
aider=
if [ -n "${MEM_CI_ALL_AGENTS:-}" ]; then
  python3 -m venv "$WORK/aider"
  "$WORK/aider/bin/pip" install -q --disable-pip-version-check aider-chat==0.86.2
  aider=$WORK/aider/bin/aider
fi

step "The real clients, the official MCP SDK and Chromium, with no network but loopback"
"$WORK/browsing/bin/python3" -c 'import mcp, playwright'  # Or their tests would skip.
scrubbed MEM_TEST_CLIENTS="$WORK/clients" MEM_TEST_AIDER="$aider" \
  PATH="$WORK/browsing/bin:/usr/bin:/bin:$(dirname "$(command -v node)")" \
  python3 tests/support/offline.py python3 -m unittest discover tests -p 'test_real_*.py' -v
