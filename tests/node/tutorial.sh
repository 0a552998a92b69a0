#!/usr/bin/env bash
# Runs the commands of docs/tutorial.md in scripts/lab, and compares what they print with what the page shows.
# The README's console blocks are compared with the same run. Needs root, and scripts/build-image before it.
#
# In a console block, `$ ` starts a command, which goes on after a line that ends in `\` or `|`. In its output, a line
# of `...` stands for any lines. A command has to succeed, unless the page shows its status with `echo $?`.
set -euo pipefail
repository=$(realpath "$(dirname "$0")/../..")
if [[ ! -e ${WORK:-}/lab ]]; then exec "$repository/scripts/lab" "$repository/tests/node/tutorial.sh"; fi

# read_page FILE: fills `commands`, and `shown` and `places` with the output and the line of each.
read_page() {
  local line number=0 is_console=false goes_on=false
  commands=() shown=() places=()
  while IFS= read -r line; do
    number=$((number + 1))
    if [[ $line == '```'* ]]; then
      if [[ $line == '```console' ]]; then is_console=true; else is_console=false; fi
    elif ! $is_console; then
      continue
    elif $goes_on || [[ $line == '$ '* ]]; then
      if $goes_on; then commands[-1]+=$'\n'$line; else commands+=("${line#'$ '}") shown+=("") places+=("$1:$number"); fi
      if [[ $line == *[\\\|] ]]; then goes_on=true; else goes_on=false; fi
    else
      shown[-1]+=$line$'\n'
    fi
  done <"$repository/$1"
  ((${#commands[@]} > 0)) || { echo "FAILED: $1 has no commands" >&2; exit 1; }
}

# matches SHOWN FILE
matches() {
  local pattern
  # Every character is escaped, so that only a line of `...` is a wildcard.
  pattern=$(printf %s "$1" | sed 's/^\.\.\.$/*/; t; s/[^[:alnum:]]/\\&/g')
  # shellcheck disable=SC2053 # It is a pattern.
  [[ $(<"$2") == $pattern ]]
}

# fail INDEX CAUSE [FILE]
fail() {
  printf 'FAILED: %s: %s\n$ %s\n' "${places[$1]}" "$2" "${commands[$1]}" >&2
  if (($# > 2)); then diff -u --label shown --label printed <(printf %s "${shown[$1]}") "$3" >&2 || true; fi
  exit 1
}

# shellcheck disable=SC2016 # The page's own words.
asks_for_status() { [[ ${commands[$1]:-} == 'echo $?' ]]; }

read_page docs/tutorial.md
status=0
for index in "${!commands[@]}"; do
  output=$WORK/output.$index
  # A shell for each command keeps the page's words away from this script's own. `exit` hands on the last status.
  timeout 240 bash -o pipefail -c "(exit $status); ${commands[index]}" </dev/null &>"$output" && status=0 || status=$?
  ((status == 0)) || asks_for_status $((index + 1)) || fail "$index" "it ended with status $status" "$output"
  matches "${shown[index]}" "$output" || fail "$index" "it printed something else" "$output"
done
echo "node: the tutorial's ${#commands[@]} commands print what it shows"

ran=("${commands[@]}")
read_page README.md
step=0
for index in "${!commands[@]}"; do
  # The README leaves steps out, but keeps their order.
  while ((step < ${#ran[@]})) && [[ ${ran[step]} != "${commands[index]}" ]]; do step=$((step + 1)); done
  ((step < ${#ran[@]})) || fail "$index" "the tutorial does not run this, or not in this order"
  matches "${shown[index]}" "$WORK/output.$step" || fail "$index" "in the tutorial, it printed something else" "$WORK/output.$step"
  step=$((step + 1))
done
echo "node: so do the README's ${#commands[@]}"
echo "node: passed"
