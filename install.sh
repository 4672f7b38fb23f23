#!/bin/sh
# Fetches or updates memory-agent in ~/.local/lib/memory-agent, and runs its installer.
#   curl -fsSL URL-OF-THIS-FILE | sh -s -- GIT-URL [--yes] [--dry-run] [--uninstall]
set -eu

fail() { echo "$1" >&2; exit 1; }

main() {
  folder=$HOME/.local/lib/memory-agent
  case ${1:--} in -*) url= ;; *) url=$1; shift ;; esac
  for python in python3 python3.14 python3.13 python3.12 python3.11 python3.10 python ''; do
    [ -n "$python" ] || fail "memory-agent needs Python 3.10 or newer."
    "$python" -c 'import sys; sys.exit(sys.version_info < (3, 10))' 2>/dev/null && break
  done
  command -v git >/dev/null || fail "This installer needs git."
  if [ -d "$folder/.git" ]; then
    git -C "$folder" pull --quiet --ff-only
  else
    [ -n "$url" ] || fail "Give the repository's git URL: sh install.sh GIT-URL"
    git clone --quiet -- "$url" "$folder"
  fi
  cd "$folder"
  # Under `curl | sh` stdin is this script, so questions go to the terminal.
  if (: </dev/tty) 2>/dev/null; then exec "$python" install.py "$@" </dev/tty; fi
  exec "$python" install.py "$@"
}

main "$@"
