#!/usr/bin/env bash
# Carries what oc-mirror does not: Git repositories, and the charts of HTTP repositories. It takes the commits and
# versions that were planned, or refuses.
#
#   extras.sh outside DIR [FLAG...]   downloads them into DIR, which you then carry across
#   extras.sh inside DIR [FLAG...]    pushes them from DIR to where config.yaml looks for them
#
# The step inside leaves received.txt in DIR and beside this script. What that file lists does not cross again.
# The flags go to helm, such as --ca-file or --plain-http. Logins are those of git and of helm.
set -uo pipefail

START_AFRESH='outside the gap, remove received.txt from DIR and from the plan, and run this script again'

sources() {
  : # SOURCES
}

fail() {
  printf '%s\n' "$1" >&2
  return 1
}

# What the inside has confirmed of this thing: Git's objects, or a chart's version.
received() {
  cat -- "$folder/received.txt" "$here/received.txt" 2>/dev/null | key=$1 awk '$1 == ENVIRON["key"] { print $2 }' | sort -u
}

confirm() {
  local value
  for value in "${@:2}"; do printf '%s %s\n' "$1" "$value"; done >>"$work/received.txt"
}

# URL, name in DIR, the address inside the gap, which tags cross, and a REF=COMMIT for each revision that was planned.
git_repository() {
  local url=$1 bundle=$folder/$2.bundle refs=$folder/$2.refs key=$2@$3 mirror=$3 clone=$work/$2 tags=$4 pins=("${@:5}")
  if [[ $step == outside ]]; then bundle_repository; else push_repository; fi
}

bundle_repository() {
  local pin tag
  git clone --quiet --bare -- "$url" "$clone" || return
  for pin in ${pins[@]+"${pins[@]}"}; do
    set_back "${pin%=*}" "${pin##*=}" || return
  done
  if [[ $tags == planned-tags ]]; then
    # No range takes a tag without a digit.
    git -C "$clone" for-each-ref --format='%(refname)' refs/tags | while read -r tag; do
      [[ " ${pins[*]}" == *" $tag="* || $tag != *[0-9]* ]] || printf 'delete %s\n' "$tag"
    done | git -C "$clone" update-ref --stdin || return
  fi
  for pin in ${pins[@]+"${pins[@]}"}; do
    if [[ $pin == =* ]]; then keep_reachable "${pin#=}" || return; fi
  done
  has_planned_commits "the server does not have what was planned; push or merge that, or plan again" &&
    write_difference || return
  if git -C "$clone" cat-file -e HEAD:.gitmodules 2>/dev/null; then
    printf 'warning: %s has submodules, which are not carried\n' "$url" >&2
  fi
}

# A bundle names only the refs that have moved, so all are listed beside it.
write_difference() {
  local object known=()
  for object in $(received "$key"); do
    if git -C "$clone" cat-file -e "$object" 2>/dev/null; then known+=("^$object"); fi
  done
  rm -f -- "$bundle"
  git -C "$clone" show-ref --head >"$refs" || return
  if [[ $(git -C "$clone" rev-list --objects --all ${known[@]+"${known[@]}"} | wc -l) -gt 0 ]]; then
    git -C "$clone" bundle create --quiet "$bundle" --all ${known[@]+"${known[@]}"}
  fi
}

# Takes a branch that has moved on back to its planned commit, since the images of later ones were not planned.
set_back() {
  local ref=$1 commit=$2
  case $ref in
  '' | refs/tags/*) return ;;
  HEAD | refs/heads/*) ;;
  *) git -C "$clone" fetch --quiet origin "$ref:$ref" || return ;;
  esac
  if [[ $(commit_of "$ref") != "$commit" ]] && git -C "$clone" merge-base --is-ancestor "$commit" "$ref" 2>/dev/null; then
    printf 'warning: %s has moved on, and is carried as it was planned, at %s\n' "$ref" "$commit" >&2
    git -C "$clone" update-ref "$ref" "$commit"
  fi
}

# A commit that was planned by itself may lie beyond a branch that was set back.
keep_reachable() {
  if commit_of "$1" >/dev/null && ! is_reachable "$1"; then git -C "$clone" branch --quiet "planned-$1" "$1"; fi
}

is_reachable() {
  [[ -n $(git -C "$clone" for-each-ref --count=1 --contains "$1" 2>/dev/null) ]]
}

commit_of() {
  git -C "$clone" rev-parse --quiet --verify "$1^{commit}"
}

# The argument is the cause and remedy to print if not.
has_planned_commits() {
  local pin ref commit
  for pin in ${pins[@]+"${pins[@]}"}; do
    ref=${pin%=*} commit=${pin##*=}
    if [[ -n $ref ]]; then
      [[ $(commit_of "$ref") == "$commit" ]] || fail "$ref is not at $commit: $1" || return
    else
      is_reachable "$commit" || fail "no branch or tag leads to $commit: $1" || return
    fi
  done
}

push_repository() {
  [[ -n $mirror ]] || fail "its address inside the gap is not known; write it into config.yaml, and plan again" || return
  [[ -f $refs ]] || fail "$refs is missing; run this script outside the gap" || return
  local inside=$clone.inside head
  git clone --quiet --mirror -- "$mirror" "$inside" 2> >(grep -v 'empty repository' >&2) || return
  read_difference || fail "$mirror lacks what has crossed before; $START_AFRESH" || return
  has_planned_commits "$refs is of another plan; run this script outside the gap again" || return
  head=$(commit_of HEAD)
  spare_later_commits
  # Without --force or --mirror, so that no commit or branch that was made inside is lost.
  if [[ $(git -C "$clone" for-each-ref --count=1) ]]; then
    git -C "$clone" -c advice.pushUpdateRejected=false push --quiet -- "$mirror" 'refs/*:refs/*' ||
      fail "if a branch was rejected, it has commits inside that the outside lacks; merge the two" || return
  fi
  if ! git -C "$clone" merge-base --is-ancestor "$head" "$(git ls-remote -- "$mirror" HEAD | sed -n '1s/\t.*//p')" 2>/dev/null; then
    [[ " ${pins[*]-}" != *" HEAD="* ]] || fail "HEAD of $mirror is not the planned commit; set its default branch" || return
    printf 'warning: HEAD of %s is not that of %s; set its default branch\n' "$mirror" "$url" >&2
  fi
  # shellcheck disable=SC2046 # Each word is a hash.
  confirm "$key" $(cut -d' ' -f1 -- "$refs")
}

# Makes the repository as it was outside, of the bundle and of what the server has.
read_difference() {
  # HEAD is set like any other ref, so it must lead to none of them.
  git -c init.defaultBranch=mirrorgate/none init --quiet --bare "$clone" || return
  printf '%s\n' "$inside/objects" >"$clone/objects/info/alternates"
  [[ ! -f $bundle ]] || git -C "$clone" bundle unbundle "$bundle" >/dev/null || return
  awk '{ print "update", $2, $1 }' "$refs" | git -C "$clone" update-ref --no-deref --stdin
}

# A branch that has gone on from the planned commit inside the gap stays where it is.
spare_later_commits() {
  local commit ref
  git -C "$inside" for-each-ref --format='%(objectname) %(refname)' refs/heads | while read -r commit ref; do
    if [[ $(commit_of "$ref") != "$commit" ]] && git -C "$clone" merge-base --is-ancestor "$ref" "$commit" 2>/dev/null; then
      printf 'warning: %s has later commits inside the gap, which were not planned\n' "$ref" >&2
      git -C "$clone" update-ref -d "$ref"
    fi
  done
}

# Repository, name in DIR, the registry inside the gap, chart, version, its digest if known, and any more tags.
chart() {
  local url=$1 packed=$folder/$2.tgz download=$work/$2 registry=$3 name=$4 version=$5 digest=$6 tags=("${@:7}")
  local key=$2@$3 content=$version@$digest
  if [[ $step == outside ]] && grep -qxF -- "$content" <(received "$key"); then
    rm -f -- "$packed"
  elif [[ $step == outside ]]; then
    pull_chart && is_planned_chart "$download"/* "delete mirrorgate's cache, and plan again with --fetch" &&
      mv -- "$download"/* "$packed"
  elif [[ -n $registry ]]; then
    push_chart && add_tags && confirm "$key" "$content"
  else
    printf 'by hand: its mirror is no registry, so put %s on that server\n' "$packed" >&2
  fi
}

push_chart() {
  if [[ -f $packed ]]; then
    is_planned_chart "$packed" "run this script outside the gap again" &&
      helm push ${flags[@]+"${flags[@]}"} -- "$packed" "$registry"
  else
    helm show chart "--version=$version" ${flags[@]+"${flags[@]}"} -- "$registry/$name" >/dev/null ||
      fail "neither $folder nor the registry has it; $START_AFRESH"
  fi
}

# Helm uses a stored login only if the repository is called by its name.
pull_chart() {
  local stored address from=("--repo=$url" -- "$name")
  while read -r stored address; do
    if [[ ${address%/} == "${url%/}" ]]; then
      helm repo update -- "$stored" >/dev/null || return
      from=(-- "$stored/$name")
      break
    fi
  done < <(helm repo list 2>/dev/null)
  mkdir "$download" && helm pull "--version=$version" "--destination=$download" ${flags[@]+"${flags[@]}"} "${from[@]}"
}

# A file, and the remedy to print if it is not. Helm takes the closest version if the very one is gone.
is_planned_chart() {
  local own
  own=$(helm show chart -- "$1" | sed -n 's/^version: //p' | tr -d "\"'")
  [[ $own == "$version" && (-z $digest || $(sha256sum <"$1") == "$digest "*) ]] ||
    fail "this is not the $name $version that was planned; $2"
}

# Objects may spell its version otherwise. Helm cannot add a tag, and to pack the chart anew would change it.
add_tags() {
  ((${#tags[@]} > 0)) || return 0
  local address=${registry#oci://}/$name scheme=https options=(--silent --show-error --max-time 60) tag
  local host=${address%%/*} path=${address#*/} type=application/vnd.oci.image.manifest.v1+json
  if has_flag --plain-http; then scheme=http; else options+=(--proto '=https'); fi
  if has_flag --insecure-skip-tls-verify; then options+=(--insecure); fi
  if has_flag --ca-file; then options+=(--cacert "$(flag --ca-file)"); fi
  if has_flag --cert-file; then options+=(--cert "$(flag --cert-file)" --key "$(flag --key-file)"); fi
  local manifests=$scheme://$host/v2/$path/manifests
  log_in && options+=(--fail --header "@$work/login") &&
    curl "${options[@]}" --header "Accept: $type" --output "$work/manifest" "$manifests/${version//+/_}" ||
    fail "it needs the tags ${tags[*]} too; see that curl can reach $host, and that helm's login is stored in its own file" ||
    return
  for tag in "${tags[@]}"; do
    curl "${options[@]}" --header "Content-Type: $type" --upload-file "$work/manifest" "$manifests/$tag" || return
  done
}

# Writes the header that the registry wants into a file, since a command's arguments can be seen by others.
log_in() {
  local login challenge token
  if has_flag --username; then
    login=$(printf '%s:%s' "$(flag --username)" "$(flag --password)" | base64 | tr -d '\n')
  else
    login=$(cat -- "$(helm env HELM_REGISTRY_CONFIG)" "${DOCKER_CONFIG:-${HOME-}/.docker}/config.json" 2>/dev/null |
      tr -d ' \t\r\n' | tr '}' '\n' | grep -F "\"$host\":{" | json_text auth)
  fi
  printf '%s' "${login:+Authorization: Basic $login}" >"$work/login"
  challenge=$(curl "${options[@]}" --output /dev/null --dump-header - "$scheme://$host/v2/") || return
  [[ $challenge =~ Bearer.*realm=\"([^\"]*)\" ]] || return 0
  local ask=(--get --url "${BASH_REMATCH[1]}" --data-urlencode "scope=repository:$path:pull,push")
  if [[ $challenge =~ service=\"([^\"]*)\" ]]; then ask+=(--data-urlencode "service=${BASH_REMATCH[1]}"); fi
  token=$(curl "${options[@]}" --fail --header "@$work/login" "${ask[@]}" | tr -d ' \t\r\n' | json_text '[a-z_]*token') &&
    printf 'Authorization: Bearer %s' "$token" >"$work/login"
}

# The first text under this key, of JSON without spaces.
json_text() {
  grep -o "\"$1\":\"[^\"]*" | sed -n '1s/.*"//p'
}

has_flag() {
  local word
  for word in ${flags[@]+"${flags[@]}"}; do [[ ${word%%=*} == "$1" ]] && return; done
  return 1
}

# The value of one of the flags, be it after a space or an equals sign.
flag() {
  local word previous=
  for word in ${flags[@]+"${flags[@]}"}; do
    if [[ $previous == "$1" ]]; then printf '%s' "$word"; elif [[ $word == "$1"=* ]]; then printf '%s' "${word#*=}"; fi
    previous=$word
  done
}

# The hosts that helm would contact in this step.
chart_servers() (
  # shellcheck disable=SC2317,SC2329 # `sources` calls it.
  carry() { if [[ $1 == chart && $step == outside ]]; then echo "$2"; elif [[ $1 == chart && -n $4 ]]; then echo "$4"; fi; }
  sources | cut -d/ -f3 | sort -u
)

# One failure does not stop the rest.
carry() {
  local title=$2
  if [[ $1 == chart ]]; then title+=" $5 $6"; fi
  printf '%s: %s\n' "$step" "$title"
  "$@" || {
    printf 'error: %s was not carried\n' "$title" >&2
    failures=$((failures + 1))
  }
}

if (($# < 2)) || [[ $1 != outside && $1 != inside ]]; then
  echo "usage: extras.sh outside|inside DIR [FLAG...]" >&2
  exit 2
fi
step=$1 flags=("${@:3}") failures=0
if { has_flag --username || has_flag --password; } && (($(chart_servers | wc -l) > 1)); then
  echo "error: that login would go to several servers; give each its own with helm repo add or helm registry login" >&2
  exit 2
fi
if [[ $step == outside ]]; then mkdir -p -- "$2" || exit 2; fi
folder=$(CDPATH='' cd -- "$2" && pwd) && here=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd) && work=$(mktemp -d) || exit 2
trap 'rm -rf "$work"' EXIT
sources
if [[ -f $work/received.txt ]]; then
  for place in "$folder" "$here"; do
    cp -- "$work/received.txt" "$place/" || printf 'warning: %s has no receipt for the next trip\n' "$place" >&2
  done
fi
if ((failures > 0)); then
  echo "error: $failures not carried; mend what is named above, and run this again" >&2
  exit 1
fi
