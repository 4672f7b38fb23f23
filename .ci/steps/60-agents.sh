need clients
aider=
if [ -n "${MEM_CI_ALL_AGENTS:-}" ]; then
  python3 -m venv "$WORK/aider"
  "$WORK/aider/bin/pip" install -q --disable-pip-version-check aider-chat==0.86.2
  aider=$WORK/aider/bin/aider
fi

step "Facts travel between the real clients"
# Two at a time: the clients spend most of their time starting up and waiting.
real_agents() {
  scrubbed MEM_TEST_CLIENTS="$WORK/clients" MEM_TEST_AIDER="$aider" PATH="$TOOLS:/usr/bin:/bin:$(dirname "$(command -v node)")" \
    python3 tests/support/offline.py python3 -m unittest discover tests -p test_real_agents.py -v "$@"
}
real_agents -k opencode -k codex -k test_pi &
first=$!
second=0
real_agents -k gemini -k copilot -k aider || second=$?
wait "$first"
[ "$second" = 0 ]

step "The first command, with Claude Code and with only Codex"
with_clients 'test_real_first_run.py'

step "Recall, subagents and guards in mid-session, with the real clients"
real_recall() {
  scrubbed MEM_TEST_CLIENTS="$WORK/clients" PATH="$TOOLS:/usr/bin:/bin:$(dirname "$(command -v node)")" \
    python3 tests/support/offline.py python3 -m unittest discover tests -p test_real_recall.py -v "$@"
}
start recall real_recall -k claude -k codex -k test_pi -k copilot
real_recall -k gemini -k opencode
finish recall
