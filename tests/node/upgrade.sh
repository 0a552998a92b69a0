#!/usr/bin/env bash
# An upgrade from an earlier release on a real node, while objects are written without pause. Needs root.
#
#   tests/node/upgrade.sh OLD_FOLDER
#
# OLD_FOLDER holds the mirrorgate and mirrorgate-image.tar that scripts/build-image wrote in that release's checkout.
# Run it before a release, after scripts/build-image here. scripts/test leaves it out, since it needs that second build.
set -euo pipefail
if [[ $# != 1 || ! -x $1/mirrorgate || ! -f $1/mirrorgate-image.tar ]]; then
  echo "usage: $0 OLD_FOLDER, which holds an earlier release's mirrorgate and mirrorgate-image.tar" >&2
  exit 2
fi
old=$(realpath "$1")
cd "$(dirname "$0")/../.."
if [[ ! -e ${WORK:-}/kubelet.yaml ]]; then
  [[ -f target/mirrorgate-image.tar ]] || { echo "error: run scripts/build-image first" >&2; exit 2; }
  # shellcheck source=scripts/tools.sh
  source scripts/tools.sh
  { need_node && need_api_server; } || { echo "error: this needs root on Debian or Ubuntu, with ip, jq and micromamba" >&2; exit 2; }
  exec tests/node/node.sh tests/node/upgrade.sh "$old"
fi
# shellcheck source=tests/node/common.sh
source tests/node/common.sh

# The first release knew each of these keys. No default gives these rewrites, so a lost setting shows.
image=$root/base/busybox:1 catalog=house-catalog repository=https://git.corp.example/acme/shop.git
cat >"$WORK/config.yaml" <<END
version: 1
mirror: $root
reachable: ["*.corp.example"]
modes: {appProjects: audit}
images:
  rules: [{source: docker.io/library/busybox, mirror: "${image%:*}"}]
  pullSecret: mirror-pull
  skipPodLabels: [example.com/compares-images]
catalogs:
  map: {redhat-operators: $catalog}
repositories: [{source: "https://github.com/acme", mirror: "https://git.corp.example/acme"}]
applications: {serverSideDiff: false}
END

# Each takes the fields of its metadata. The gate keeps hundreds of Pods off the node.
pod() {
  echo '{"apiVersion": "v1", "kind": "Pod", "metadata": {'"$1"'}, "spec": {"schedulingGates": [{"name": "example.com/never"}],
    "containers": [{"name": "main", "image": "'"${2:-docker.io/library/busybox:1}"'"}]}}'
}
subscription() {
  echo '{"apiVersion": "operators.coreos.com/v1alpha1", "kind": "Subscription", "metadata": {'"$1"'},
    "spec": {"name": "a", "source": "redhat-operators", "sourceNamespace": "openshift-marketplace"}}'
}
application() {
  echo '{"apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": {'"$1"'},
    "spec": {"project": "default", "source": {"repoURL": "https://github.com/acme/shop.git", "path": "."}}}'
}
one_of_each() { pod "$1" && subscription "$1" && application "$1"; }
# Reads objects, and prints the kind and the reference of each.
references() { jq -r '(.items // [.])[] | "\(.kind) \(.spec | .containers[0].image // .source.repoURL? // .source)"'; }
rewritten="Pod $image"$'\n'"Subscription $catalog"$'\n'"Application $repository"
new_references() { one_of_each '"name": "probe"' | kubectl create --dry-run=server -o json -f - | references; }

# Own tags make this a rollout even if both builds have one version.
push() { crane push "$1" "$root/mirrorgate:$2" &>"$WORK/last" || fail "$(cat "$WORK/last")"; }
await_rollout() {
  kubectl -n mirrorgate rollout status deployment/mirrorgate --timeout=240s >/dev/null || fail "the rollout did not finish"
  eventually two_ready
}
digest() { crane digest "$root/mirrorgate:$1"; }
replicas_run() {
  [[ $(pods json | jq -r '[.items[].status.containerStatuses[0].imageID | sub(".*@"; "")] | unique[]') == "$(digest "$1")" ]]
}

# What an upgrade must not change. Each of these is recorded before it, and compared after it.
answers() {
  {
    one_of_each '"name": "probe"'
    pod '"name": "root"' quay.io/acme/web:1
    pod '"name": "reachable"' registry.corp.example/web:1
    pod '"name": "skipped", "labels": {"example.com/compares-images": "yes"}'
  } | kubectl create --dry-run=server -o json -f - 2>/dev/null |
    jq -S '[.kind, .metadata.name, .metadata.annotations, .spec.source, .spec.containers[0].image, .spec.imagePullSecrets]'
}
settings() {
  # The new binary prints both, so that only their meaning counts.
  kubectl -n mirrorgate get configmap mirrorgate -o 'jsonpath={.data.config\.yaml}' >"$WORK/stored.yaml"
  $mirrorgate manifests -c "$WORK/stored.yaml"
}
kept() { kubectl get pod/kept subscription/kept application/kept -o json; }
annotations() { { kept && kubectl get pods -l app=web -o json; } | jq -e '.items[].metadata.annotations["mirrorgate.io/original"] // error'; }
# Hashed, so that a failure prints no key.
secret() { kubectl -n mirrorgate get secret mirrorgate-tls -o json | jq -Sc '.metadata.uid, .data' | sha256sum; }
workload() {
  kubectl get pods -l app=web -o json |
    jq -e '.items[] | [.metadata.uid, (.status.containerStatuses[0] | .containerID, .restartCount, .state.running.startedAt)]'
}
unchanging=(answers settings annotations secret workload)

# Two writers, which log each stored reference. The bound ends them if the rollout hangs.
keep_writing() {
  local round
  for round in $(seq 2000); do
    [[ ! -e $WORK/done ]] || return 0
    "$1" "$round" 2>>"$WORK/errors" | references | sed "s/^/$1 /" >>"$WORK/writes" || echo "$1 failed" >>"$WORK/errors"
  done
  echo "$1 reached its bound before the rollout had finished" >>"$WORK/errors"
}
create() { for _ in 1 2 3; do one_of_each '"generateName": "load-"'; done | kubectl create --validate=false -o json -f -; }
# Each update sends the original reference again, as a GitOps controller does.
update() {
  local metadata='"name": "updated", "labels": {"round": "'$1'"}'
  { subscription "$metadata" && application "$metadata"; } | kubectl apply --server-side --force-conflicts --validate=false -o json -f -
}
sorts=("create Pod" "create Subscription" "create Application" "update Subscription" "update Application")
written() { wc -l <"$WORK/writes"; }
# has_each_sort_after COUNT: whether every sort of write stands in the log after that many lines.
has_each_sort_after() { [[ $(tail -n "+$(($1 + 1))" "$WORK/writes" | cut -d' ' -f1,2 | sort -u | wc -l) == "${#sorts[@]}" ]]; }

{ crd operators.coreos.com Subscription && crd operators.coreos.com CatalogSource && crd argoproj.io Application; } |
  kubectl create -f - >/dev/null
crd argoproj.io AppProject | kubectl create -f - >/dev/null
eventually kubectl wait --for=condition=Established crd --all
kubectl create namespace openshift-marketplace >/dev/null
kubectl create -f - >/dev/null <<END
{"apiVersion": "operators.coreos.com/v1alpha1", "kind": "CatalogSource", "metadata": {"name": "$catalog", "namespace": "openshift-marketplace"},
 "spec": {"sourceType": "grpc", "image": "$root/house/index:1"}, "status": {"connectionState": {"lastObservedState": "READY"}}}
END
kubectl create -f - >/dev/null <<<'{"apiVersion": "argoproj.io/v1alpha1", "kind": "AppProject", "metadata": {"name": "default"},
  "spec": {"sourceRepos": ["*"]}}'
kubectl create secret generic mirror-pull --type=kubernetes.io/dockerconfigjson --from-literal=.dockerconfigjson='{"auths": {}}' >/dev/null
eventually crane copy $root/library/busybox:1 $image

step "$("$old/mirrorgate" --version) from $old is installed, and rewrites a workload, a Subscription and an Application"
push "$old/mirrorgate-image.tar" old
"$old/mirrorgate" manifests -c "$WORK/config.yaml" --image "$root/mirrorgate:old" | kubectl apply --warnings-as-errors -f - >/dev/null
await_rollout
replicas_run old || fail "the replicas do not run the old image"
eventually prints "$rewritten" new_references
kubectl create deployment web --image=docker.io/library/busybox:1 >/dev/null
one_of_each '"name": "kept"' | kubectl apply -f - &>"$WORK/last" || fail "$(cat "$WORK/last")"
update 0 &>"$WORK/last" || fail "$(cat "$WORK/last")"
eventually kubectl wait --for=condition=Available deployment/web --timeout=1s
[[ $(kept | references) == "$rewritten" ]] || fail "not rewritten: $(kept | references)"
for state in "${unchanging[@]}"; do $state >"$WORK/$state.before" || fail "could not record the $state"; done

step "it is upgraded to $($mirrorgate --version) from target, while objects are written"
touch "$WORK/writes" "$WORK/errors"
keep_writing create &
creator=$!
keep_writing update &
updater=$!
eventually has_each_sort_after 0
push target/mirrorgate-image.tar new
[[ $(digest new) != "$(digest old)" ]] || fail "both folders hold the same image"
first=$(written) started=$SECONDS
$mirrorgate manifests --cluster --image "$root/mirrorgate:new" | kubectl apply --warnings-as-errors -f - >/dev/null
await_rollout
last=$(written) took=$((SECONDS - started))
eventually has_each_sort_after "$last"
touch "$WORK/done" && wait $creator $updater
replicas_run new || fail "the replicas do not run the new image"

for sort in "${sorts[@]}"; do
  during=$(sed -n "$((first + 1)),${last}p" "$WORK/writes" | grep -c "^$sort ") || fail "no $sort during the rollout"
  step "  $sort: $(grep -c "^$sort " "$WORK/writes"), of which $during during the rollout"
done
# kubectl prints the webhook's warnings there too.
if grep -v '^Warning: ' "$WORK/errors" >"$WORK/last"; then fail "writes failed: $(head -5 "$WORK/last")"; fi
if cut -d' ' -f2- "$WORK/writes" | grep -vxF "$rewritten" >"$WORK/last"; then fail "not rewritten: $(sort "$WORK/last" | uniq -c)"; fi
step "  $(written) writes, $((last - first)) in the $took s of the rollout; none failed, all rewritten"

step "its answers, its settings, the annotations, the TLS Secret and the running workload are as they were"
for state in "${unchanging[@]}"; do
  $state | diff "$WORK/$state.before" - >&2 || fail "the upgrade changed the $state"
done
step "doctor has no failure"
$mirrorgate doctor >"$WORK/last" || fail "$(cat "$WORK/last")"

# With its rules, a replica would make the same rewrite anew. Without them, only the annotation can keep it.
step "the old release's annotations are honoured: replicas without a configuration keep what they record"
kubectl -n mirrorgate label configmap mirrorgate mirrorgate.io/mode=off >/dev/null
kubectl -n mirrorgate patch configmap mirrorgate -p '{"data": {"config.yaml": "no-such-key: 1"}}' >/dev/null
kubectl -n mirrorgate rollout restart deployment/mirrorgate >/dev/null
await_rollout
prints "Subscription redhat-operators" new_references 2>/dev/null || fail "the replicas still have their rules"
one_of_each '"name": "kept"' | kubectl apply -f - &>"$WORK/last" || fail "$(cat "$WORK/last")"
[[ $(kept | references) == "$rewritten" ]] || fail "a rewrite was undone: $(kept | references)"
annotations | diff "$WORK/annotations.before" - >&2 || fail "sending the originals again changed the annotations"
step "passed"
