# Prints the path of a Python of this version, if there is one. A pyenv shim is on PATH even when it cannot run.
find_python() {
  local candidate
  for candidate in "python$1" "${PYENV_ROOT:-$HOME/.pyenv}/versions/$1".*/bin/python; do
    "$candidate" -c 'import sys; print(sys.executable)' 2>/dev/null && return
  done
  return 0
}

# The README's command, as `python3` of an environment with nothing installed.
readme_tests() {
  local python
  python=$(find_python "$1")
  [ -n "$python" ] || echo "Python $1 is not installed, so python3 stands in."
  "${python:-python3}" -m venv --without-pip "$WORK/bare-$1"
  scrubbed PATH="$WORK/bare-$1/bin:/usr/bin:/bin" python3 -m unittest discover tests "${@:2}"
}

step "The README's test command, on the oldest Python"
readme_tests 3.10

step "A test of each stage, on a new one"  # A second whole run would not fit in 15 minutes.
readme_tests 3.13 -k intake. -k notes.test_language -k cycle. -k mcp_server. -k test_backfill -k test_old_homes -k test_search
