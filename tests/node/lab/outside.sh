#!/usr/bin/env bash
# Runs a command outside the lab's gap, where the internet is and the cluster is not.
exec nsenter "--net=${WORK:?}/outside" "$@"
