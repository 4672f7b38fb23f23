need browser
need clients
step "The MCP server with the official SDK and Claude Code, and the viewer in Chromium"
scrubbed PATH="$WORK/browsing/bin:/usr/bin:/bin" MEM_TEST_CLIENTS="$WORK/clients" \
  python3 tests/support/offline.py python3 -m unittest discover tests -p 'test_real_mcp.py'
scrubbed PATH="$WORK/browsing/bin:/usr/bin:/bin" \
  python3 tests/support/offline.py python3 -m unittest discover tests -p 'test_real_viewer*.py'
