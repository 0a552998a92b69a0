#!/usr/bin/env bash
# Runs the blocks of one section of plan/steps.md as they are written, as if you pasted each. Stops at one that fails.
#
#   steps Outside|Inside|Delete
section=${1:?give Outside, Inside or Delete}
grep -qx "## $section" plan/steps.md || { echo "error: plan/steps.md has no section $section" >&2 && exit 2; }
# The page starts with one block of questions for each side.
if [[ $section == Outside ]]; then own_questions=1; else own_questions=2; fi

lab_number=0
while IFS= read -r lab_line <&3; do
  case $lab_line in
  '## '*) lab_part=${lab_line#'## '} lab_title=$lab_part ;;
  '### '*) lab_title=${lab_line#'### '} ;;
  '```sh') lab_block='' lab_number=$((lab_number + 1)) ;;
  '```')
    [[ $lab_part == "$section" || $lab_number == "$own_questions" ]] || continue
    echo "== $lab_title"
    # Before `||`, bash would ignore the block's own `set -e`.
    eval "$lab_block"
    lab_status=$?
    ((lab_status == 0)) || exit $lab_status
    ;;
  *) lab_block+=$lab_line$'\n' ;;
  esac
done 3<plan/steps.md
