#!/usr/bin/env bash
# What the README's install does to a cluster that already works. Runs inside node.sh, after scripts/build-image.
set -euo pipefail
# shellcheck source=tests/node/common.sh
source tests/node/common.sh
by_address=10.88.0.1:5002 by_name=registry.corp.example:5002

# publish IMAGE PUBLISHER: busybox, with a digest of its own.
publish() { crane mutate $root/library/busybox:1 --insecure --label "publisher=$2" -t "$1" &>/dev/null; }
# The runtime fetches from the second registry whatever is asked of this host.
route_to_second_registry() {
  mkdir -p "$WORK/hosts/$1"
  echo "[host.\"http://$by_address\"]" >"$WORK/hosts/$1/hosts.toml"
}
all_ready() { kubectl wait --for=condition=Ready pod --timeout=1s "$@"; }
# The digest of the configuration of the image that each workload runs.
running() {
  kubectl get pods -o json | jq -r '.items[] | "\(.metadata.labels.app) \(.status.containerStatuses[0].imageID | sub(".*sha256:"; ""))"' | sort
}
has_event() { prints "$2" kubectl get events --field-selector "reason=$1"; }
one_ready() { prints true pods 'jsonpath={.items[*].status.containerStatuses[0].ready}'; }
chart() { kubectl get application shop -o 'jsonpath={.spec.source.repoURL}'; }
set_root() {
  $mirrorgate manifests --cluster --mirror "$1" --image "$root/mirrorgate:$version" 2>/dev/null | kubectl apply -f - &>/dev/null
  eventually every_replica_has_loaded_it
}
every_replica_has_loaded_it() { prints "pass  configuration-loaded" $mirrorgate doctor -v; }

printf 'version: 0.1\nstorage: {filesystem: {rootdirectory: %s}}\nhttp: {addr: "%s"}\n' "$WORK/second" $by_address >"$WORK/second.yml"
docker-registry serve "$WORK/second.yml" &>"$WORK/second.log" &
for host in $by_address $by_name ghcr.io; do route_to_second_registry "$host"; done
crd argoproj.io Application | kubectl create -f - >/dev/null
eventually publish $by_address/shop/web:1 shop
publish $by_address/shop/api:1 shop-api
publish $by_address/shop/cached:1 cached
publish $by_address/shop/loaded:1 loaded
publish $root/shop/web:1 somebody-else
ctr -n k8s.io images pull --plain-http $by_address/shop/loaded:1 >/dev/null
ctr -n k8s.io images tag $by_address/shop/loaded:1 quay.io/shop/loaded:1 >/dev/null

step "five workloads run: from a second registry by name and by address, pre-pulled, and by the runtime's own mirror"
kubectl create deployment by-name --image=$by_name/shop/api:1 >/dev/null
kubectl create deployment by-address --image=$by_address/shop/api:1 >/dev/null
kubectl create deployment namesake --image=$by_name/shop/web:1 >/dev/null
kubectl create deployment pre-pulled --image=quay.io/shop/loaded:1 >/dev/null
kubectl create deployment runtime-mirror --image=ghcr.io/shop/cached:1 >/dev/null
eventually kubectl wait --for=condition=Available deployment --all --timeout=1s
before=$(running)

step "after the install and a replacement of their Pods, each runs the same image"
crane push target/mirrorgate-image.tar "$root/mirrorgate:$version" &>/dev/null
$mirrorgate manifests --mirror $root | kubectl apply --warnings-as-errors -f - >/dev/null
eventually two_ready
eventually prints "$root/library/busybox:1" new_image
kubectl delete pods --all --grace-period=1 >/dev/null
eventually all_ready --all
[[ $(running) == "$before" ]] || fail "before: $before; after: $(running)"
eventually has_event ImageRestored pre-pulled
eventually has_event ImageRestored runtime-mirror
$mirrorgate doctor >"$WORK/last" || fail "$(cat "$WORK/last")"
prints "outside: [$by_name]" $mirrorgate audit || fail "audit does not name the unknown host"
kubectl delete deployments --all >/dev/null

step "a Pod that is born during a drain starts with no command"
kubectl drain node --pod-selector=app.kubernetes.io/name=mirrorgate --timeout=120s &>"$WORK/last" || fail "$(cat "$WORK/last")"
kubectl run drained --image=docker.io/library/busybox:1 --overrides='{"spec": {"nodeName": "node"}}' >/dev/null
eventually prints ImagePullBackOff kubectl get pod drained
kubectl uncordon node >/dev/null
eventually one_ready
returned=$SECONDS
eventually all_ready drained
step "  Running $((SECONDS - returned)) s after a replica was ready"
eventually has_event ImageMirrored drained

step "an image that is nowhere waits under its mirrored name, and starts once it is mirrored"
eventually two_ready
eventually prints "$root/library/busybox:1" new_image
kubectl run late --image=quay.io/shop/late:1 >/dev/null
eventually has_event ImageAwaited late
publish $root/shop/late:1 late
eventually all_ready late

step "a misspelt root is corrected: repoint mends what was stored, and the replicas mend the Pod"
set_root "${root/mirror/mirorr}"
kubectl create -f - >/dev/null <<<'{"apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": {"name": "shop"},
  "spec": {"project": "default", "source": {"repoURL": "quay.io/shop/charts", "chart": "web"}}}'
kubectl run misspelt --image=docker.io/library/busybox:1 >/dev/null
eventually has_event ImageAwaited misspelt
prints mirorr chart || fail "the Application was not rewritten"
set_root $root
$mirrorgate repoint --apply >"$WORK/last" || fail "$(cat "$WORK/last")"
[[ $(chart) == "$root/shop/charts" ]] || fail "$(cat "$WORK/last")"
eventually all_ready misspelt
step "passed"
