#!/usr/bin/env bash
# Pods that cannot pull, what doctor says of them, and their cure by `repoint --pods`. The replicas do not heal here.
# Runs inside node.sh, after scripts/build-image.
set -euo pipefail
# shellcheck source=tests/node/common.sh
source tests/node/common.sh
locked=127.0.0.1:5001 untrusted=10.88.0.1:5443

# says CHECK STATUS TEXT: whether doctor has such a result.
says() {
  { $mirrorgate doctor -o json || true; } | jq -e --arg check "$1" --arg status "$2" --arg text "$3" \
    '.checks | map(select(.check == $check)) | debug |
     any(.status == $status and ("\(.message). \(.remedy)" | contains($text)))'
}
diagnosis() { { $mirrorgate doctor || true; } | sed -n '/^fail .pods-pulling/,/^$/s/^/      /p'; }
is_ready() { kubectl wait --for=condition=Ready pod --timeout=1s "$@"; }
scale_mirrorgate() { kubectl -n mirrorgate scale deployment/mirrorgate --replicas="$1" >/dev/null; }
first_container() { kubectl get pod "$1" -o 'jsonpath={.status.containerStatuses[0].containerID}'; }

# Two more doors to the same images: one asks for a password, and one has a certificate that nobody signed.
serve() {
  printf 'version: 0.1\nstorage: {filesystem: {rootdirectory: %s}}\n%s\n' "$WORK/registry" "$2" >"$WORK/$1.yml"
  docker-registry serve "$WORK/$1.yml" &>"$WORK/$1.log" &
}
password=$(openssl rand -hex 8)
perl -e 'print "puller:", crypt($ARGV[0], q($2b$04$) . "." x 22)' "$password" >"$WORK/htpasswd"
serve locked "http: {addr: '$locked'}"$'\n'"auth: {htpasswd: {realm: test, path: $WORK/htpasswd}}"
openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=registry -addext "subjectAltName=IP:${untrusted%:*}" \
  -keyout "$WORK/tls.key" -out "$WORK/tls.crt" 2>/dev/null
serve untrusted "http: {addr: '$untrusted', tls: {certificate: $WORK/tls.crt, key: $WORK/tls.key}}"

crd wgpolicyk8s.io PolicyReport v1alpha2 | kubectl create -f - >/dev/null
crane push target/mirrorgate-image.tar "$root/mirrorgate:$version" &>/dev/null
echo "{mirror: '$root', reachable: ['$locked', '$untrusted'], images: {heal: false}}" >"$WORK/config.yaml"
$mirrorgate manifests -c "$WORK/config.yaml" --audit-schedule '* * * * *' | kubectl apply --warnings-as-errors -f - >/dev/null
eventually two_ready
eventually prints "$root/library/busybox:1" new_image
says configuration-loaded pass "every running replica" &>"$WORK/last" || fail "$(cat "$WORK/last")"

step "a Deployment that is created while every replica is down cannot pull"
scale_mirrorgate 0
eventually is_empty pods name
kubectl create deployment web --image=docker.io/library/busybox:1 --replicas=2 >/dev/null
kubectl create -f - >/dev/null <<END
{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "half"}, "spec": {"containers": [
  {"name": "a-running", "image": "$root/library/busybox:1"}, {"name": "b-stuck", "image": "busybox:1"}]}}
END
scale_mirrorgate 2
eventually two_ready
step "doctor says why, and audit fails"
eventually says pods-pulling fail "Deployment web (2 Pods"
eventually says pods-pulling fail "Pod half cannot pull busybox:1: it was born while mirrorgate was away"
diagnosis
if $mirrorgate audit >/dev/null; then fail "audit passed"; fi

step "repoint --pods --apply brings the same Pods to Running, restarts nothing, and doctor passes"
uids() { kubectl get pods -o 'jsonpath={.items[*].metadata.uid}'; }
before="$(uids) $(first_container half)"
$mirrorgate repoint --pods --apply >"$WORK/last" || fail "$(cat "$WORK/last")"
grep -q '^3 repointed, 0 skipped' "$WORK/last" || fail "$(cat "$WORK/last")"
eventually is_ready --all
[[ "$(uids) $(first_container half)" == "$before" ]] || fail "a Pod was replaced, or a container restarted"
$mirrorgate doctor >"$WORK/last" || fail "$(cat "$WORK/last")"
$mirrorgate audit >"$WORK/last" || fail "$(cat "$WORK/last")"

step "a missing image, a missing pull secret and an untrusted CA each get their diagnosis"
kubectl run missing --image=quay.io/shop/late:1 >/dev/null
kubectl run locked --image=$locked/mirror/library/busybox:1 --image-pull-policy=Always \
  --overrides='{"spec": {"imagePullSecrets": [{"name": "login"}]}}' >/dev/null
kubectl run untrusted --image=$untrusted/mirror/library/busybox:1 >/dev/null
eventually says pods-pulling fail "not on the mirror. add quay.io/shop/late:1 to the image set"
eventually says pods-pulling fail "its namespace lacks the pull secret login"
eventually says pods-pulling fail "the node does not trust the CA of $untrusted"
diagnosis

step "the CronJob publishes them, under its own ServiceAccount"
report() { kubectl get policyreport mirrorgate -o "$1"; }
eventually prints '"fail":3' report 'jsonpath={.summary}'
accounts() { kubectl -n mirrorgate get pods --field-selector status.phase=Succeeded -o 'jsonpath={.items[*].spec.serviceAccountName}'; }
eventually prints mirrorgate-audit accounts
prints "docker.io/library/busybox:1" report json || fail "the Deployment's template is not in the report"

step "with the image mirrored and the Secret made, those Pods start too"
crane copy $root/library/busybox:1 $root/shop/late:1 &>/dev/null
kubectl create secret docker-registry login --docker-server=$locked --docker-username=puller --docker-password="$password" >/dev/null
kubectl delete pod untrusted --wait=false >/dev/null
eventually is_ready missing locked
eventually $mirrorgate doctor

step "a Pod that needs the configured pull secret is evicted, and its successor runs"
scale_mirrorgate 0
eventually is_empty pods name
kubectl create deployment private --image=docker.io/library/busybox:1 >/dev/null
echo "{mirror: '$root', reachable: ['$locked'], images: {pullSecret: login, heal: false}}" >"$WORK/config.yaml"
eventually prints ImagePull kubectl get pods -l app=private
$mirrorgate manifests -c "$WORK/config.yaml" | kubectl apply -f - >/dev/null
eventually two_ready
eventually prints evicted $mirrorgate repoint --pods --apply
eventually is_ready -l app=private
step "passed"
