need clients
step "Work that is left open in Claude Code reaches Codex, and the other way round"
with_clients 'test_real_handoff.py'
