#!/usr/bin/env bash
# Runs the scenarios side by side, since they mostly wait and each has namespaces of its own. scripts/test starts it.
#
#   all.sh [SCENARIO]
set -euo pipefail
cd "$(dirname "$0")/../.."

run() {
  if [[ $1 == tutorial ]]; then tests/node/tutorial.sh; else tests/node/node.sh "tests/node/$1.sh"; fi
}

if (($# == 0)); then
  printf '%s\n' scenario defaults healing tutorial | xargs --max-args=1 --max-procs=0 tests/node/all.sh
elif ! run "$1" 2>&1 | sed --unbuffered "s/^/[$1] /"; then
  echo "FAILED: tests/node/$1.sh; its lines above start with [$1]" >&2
  exit 1
fi
