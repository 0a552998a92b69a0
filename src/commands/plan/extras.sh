#!/usr/bin/env bash
# Carries what oc-mirror does not: Git repositories, and the charts of HTTP repositories.
#
#   extras.sh outside DIR [FLAG...]   downloads them into DIR, which you then carry across
#   extras.sh inside DIR [FLAG...]    pushes them from DIR to where config.yaml looks for them
#
# The flags go to helm, such as --ca-file or --plain-http. Logins are those of git and of helm.
set -uo pipefail

sources() {
  : # SOURCES
}

# URL, name in DIR, and the address inside the gap.
git_repository() {
  local url=$1 bundle=$folder/$2.bundle mirror=$3 clone=$work/$2
  if [[ $step == outside ]]; then
    git clone --quiet --bare -- "$url" "$clone" && git -C "$clone" bundle create --quiet "$bundle" --all || return
    if git -C "$clone" cat-file -e HEAD:.gitmodules 2>/dev/null; then
      printf 'warning: %s has submodules, which are not carried\n' "$url" >&2
    fi
    return 0
  fi
  if [[ -z $mirror ]]; then
    echo "its address inside the gap is not known; write it into config.yaml, and plan again" >&2
    return 1
  fi
  # Without --force or --mirror, so that no commit or branch that was made inside is lost.
  git -c init.defaultBranch=main clone --quiet --bare -- "$bundle" "$clone" &&
    git -C "$clone" push --quiet -- "$mirror" 'refs/heads/*:refs/heads/*' 'refs/tags/*:refs/tags/*' || return
  if [[ $(git ls-remote -- "$mirror" HEAD) != "$(git -C "$clone" rev-parse HEAD)"* ]]; then
    printf 'warning: HEAD of %s is not that of %s; set its default branch\n' "$mirror" "$url" >&2
  fi
}

# Repository, name in DIR, the registry inside the gap, chart and version.
chart() {
  local url=$1 packed=$folder/$2.tgz registry=$3 name=$4 version=$5 download=$work/$2
  if [[ $step == outside ]]; then
    mkdir "$download" &&
      helm pull "--repo=$url" "--version=$version" "--destination=$download" ${flags[@]+"${flags[@]}"} -- "$name" &&
      mv -- "$download"/* "$packed"
  elif [[ -n $registry ]]; then
    helm push ${flags[@]+"${flags[@]}"} -- "$packed" "$registry"
  else
    printf 'by hand: its mirror is no registry, so put %s on that server\n' "$packed" >&2
  fi
}

# One failure does not stop the rest.
carry() {
  printf '%s: %s\n' "$step" "${*:2:1}${5:+ $5 $6}"
  "$@" || {
    printf 'error: %s was not carried\n' "${*:2:1}${5:+ $5 $6}" >&2
    failures=$((failures + 1))
  }
}

if (($# < 2)) || [[ $1 != outside && $1 != inside ]]; then
  echo "usage: extras.sh outside|inside DIR [FLAG...]" >&2
  exit 2
fi
step=$1 flags=("${@:3}") failures=0
if [[ $step == outside ]]; then mkdir -p -- "$2" || exit 2; fi
folder=$(CDPATH='' cd -- "$2" && pwd) && work=$(mktemp -d) || exit 2
trap 'rm -rf "$work"' EXIT
sources
if ((failures > 0)); then
  echo "error: $failures not carried; mend what is named above, and run this again" >&2
  exit 1
fi
