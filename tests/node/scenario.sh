#!/usr/bin/env bash
# mirrorgate's life on a real node with no route out. Runs inside node.sh, after scripts/build-image.
set -euo pipefail
# shellcheck source=tests/node/common.sh
source tests/node/common.sh
catalog=cs-redhat-operator-index-v4-22

subscription() {
  echo '{"apiVersion": "operators.coreos.com/v1alpha1", "kind": "Subscription", "metadata": {'"$1"'},
    "spec": {"name": "a", "source": "redhat-operators", "sourceNamespace": "openshift-marketplace"}}'
}
new_catalog() { subscription '"name": "probe"' | kubectl create --dry-run=server -o 'jsonpath={.spec.source}' -f -; }
certificate() { kubectl -n mirrorgate get secret mirrorgate-tls -o 'jsonpath={.data.tls\.crt}'; }

# Runs a command while Subscriptions are created without pause. None may fail, and none may keep its catalog.
under_load() {
  local batch count
  batch=$(for _ in $(seq 20); do subscription '"generateName": "load-"'; done)
  rm -f "$WORK/done" "$WORK/sources" "$WORK/errors"
  (until [[ -e $WORK/done ]]; do
    kubectl create --validate=false -o 'jsonpath={.spec.source}{"\n"}' -f - <<<"$batch" >>"$WORK/sources" 2>>"$WORK/errors" || true
  done) &
  local stream=$!
  eventually test -s "$WORK/sources"
  "$@"
  touch "$WORK/done" && wait $stream
  count=$(wc -l <"$WORK/sources")
  [[ ! -s $WORK/errors ]] || fail "$1: $(wc -l <"$WORK/errors") creates failed: $(head -3 "$WORK/errors")"
  [[ $(sort -u "$WORK/sources") == "$catalog" ]] || fail "$1: a Subscription was not rewritten"
  step "  $count creates, none failed, all rewritten"
}
rolling_restart() {
  kubectl -n mirrorgate rollout restart deployment/mirrorgate >/dev/null
  kubectl -n mirrorgate rollout status deployment/mirrorgate --timeout=240s >/dev/null
  eventually two_ready
}
lose_a_replica() {
  kubectl -n mirrorgate delete "$(pods name | sed -n 1p)" >/dev/null
  eventually two_ready
}
has_rotated() { local now && now=$(certificate) && [[ $now != "$1" ]]; }
rotate_the_ca() {
  local before
  before=$(certificate)
  kubectl -n mirrorgate delete secret mirrorgate-tls --wait=false >/dev/null
  eventually has_rotated "$before"
  # Only new connections show that the new certificate is trusted.
  lose_a_replica
}
leftovers() {
  kubectl get mutatingwebhookconfigurations,validatingwebhookconfigurations,clusterroles,clusterrolebindings -o name |
    sed -n /mirrorgate/p
  kubectl -n mirrorgate get pods,secrets,services,configmaps,serviceaccounts,roles,rolebindings,deployments,pdb -o name |
    sed -n /mirrorgate/p
}

step "without mirrorgate, a public image cannot be pulled"
kubectl create deployment before --image=docker.io/library/busybox:1 >/dev/null
eventually prints ImagePull kubectl get pods -l app=before
kubectl delete deployment before >/dev/null

{ crd operators.coreos.com Subscription && crd operators.coreos.com CatalogSource && crd argoproj.io Application; } |
  kubectl create -f - >/dev/null
kubectl wait --for=condition=Established crd --all >/dev/null
kubectl create namespace openshift-marketplace >/dev/null
kubectl create -f "examples/cluster-resources/$catalog.yaml" >/dev/null

step "installed from its own archive with one apply, it makes the same image run"
crane push target/mirrorgate-image.tar "$root/mirrorgate:$version" &>/dev/null
$mirrorgate manifests --mirror $root | kubectl apply --warnings-as-errors -f - >/dev/null
eventually two_ready
eventually prints "$root/library/busybox:1" new_image
kubectl create deployment after --image=docker.io/library/busybox:1 >/dev/null
eventually prints Running kubectl get pods -l app=after
prints "$root/library/busybox:1" kubectl get pods -l app=after -o 'jsonpath={.items[0].spec.containers[0].image}' || fail "not from the mirror"
prints '"docker.io/library/busybox:1"' kubectl get deployment after -o json || fail "the template was changed"
for check in webhook-configurations replicas certificate ca-bundle webhook-answers; do
  prints "pass  $check" $mirrorgate doctor -v || fail "doctor: $check"
done

step "a rolling restart"
under_load rolling_restart
step "the loss of one replica"
under_load lose_a_replica
step "a CA rotation"
under_load rotate_the_ca

step "a ConfigMap edit takes effect without a restart"
identities='jsonpath={.items[*].status.containerStatuses[0].containerID}'
before=$(pods "$identities")
$mirrorgate manifests --mirror $root --registry-overrides docker.io=127.0.0.1:5000/edited | kubectl apply -f - >/dev/null
eventually prints /edited/ new_image
[[ $(pods "$identities") == "$before" ]] || fail "a replica restarted"

step "a typo in the ConfigMap is refused, with its line"
typo='{"data": {"config.yaml": "mirror: '$root'\nimagez: {}\n"}}'
if kubectl -n mirrorgate patch configmap mirrorgate -p "$typo" &>"$WORK/refusal"; then fail "the typo was stored"; fi
grep -q 'config.yaml:2: imagez: unknown key' "$WORK/refusal" || fail "$(cat "$WORK/refusal")"
step "if it is stored anyway, restarted replicas block no write and undo no rewrite"
subscription '"name": "kept"' | kubectl apply -f - &>/dev/null
kubectl -n mirrorgate label configmap mirrorgate mirrorgate.io/mode=off >/dev/null
kubectl -n mirrorgate patch configmap mirrorgate -p "$typo" >/dev/null
rolling_restart
[[ $(pods 'jsonpath={.items[*].status.containerStatuses[0].restartCount}') == "0 0" ]] || fail "a replica crashed"
reapplied() { subscription '"name": "kept"' | kubectl apply -o 'jsonpath={.spec.source}' -f - 2>"$WORK/warning"; }
[[ $(reapplied) == "$catalog" ]] || fail "the rewrite was undone"
grep -q 'nothing new is rewritten.*config.yaml:2' "$WORK/warning" || fail "no warning: $(cat "$WORK/warning")"
[[ $(new_catalog 2>/dev/null) == redhat-operators ]] || fail "a new Subscription was blocked or changed"
prints "unknown key" kubectl -n mirrorgate logs deployment/mirrorgate || fail "the log does not say why"
step "once it is mended, they rewrite again; the same apply adds a NetworkPolicy, which nothing here enforces"
kubectl -n mirrorgate label configmap mirrorgate mirrorgate.io/mode- >/dev/null
$mirrorgate manifests --mirror $root --network-policy --api-server-cidrs 10.0.0.0/8 | kubectl apply -f - >/dev/null 2>"$WORK/warnings"
[[ $(wc -l <"$WORK/warnings") == 1 && $(<"$WORK/warnings") == *"edited by hand"* ]] ||
  fail "expected one warning, of the edit that is replaced: $(<"$WORK/warnings")"
rolling_restart
eventually prints $catalog new_catalog

step "with every replica gone, Pods are created and deletions finish"
subscription '"name": "held", "finalizers": ["example.com/hold"]' | kubectl create -f - &>/dev/null
kubectl create -f - &>/dev/null <<<'{"apiVersion": "argoproj.io/v1alpha1", "kind": "Application",
  "metadata": {"name": "held", "finalizers": ["example.com/hold"]}, "spec": {}}'
kubectl drain node --pod-selector=app.kubernetes.io/name=mirrorgate --timeout=120s &>"$WORK/drain" || fail "$(cat "$WORK/drain")"
if new_catalog &>/dev/null; then fail "a Subscription was admitted with no webhook"; fi
kubectl run while-down --image=$root/library/busybox:1 >/dev/null
for held in subscription/held application/held; do
  kubectl delete $held --wait=false >/dev/null
  kubectl patch $held --type=merge -p '{"metadata": {"finalizers": null}}' >/dev/null
  is_empty kubectl get $held --ignore-not-found || fail "$held is still there"
done
step "once the node takes Pods again, it comes back by itself"
kubectl uncordon node >/dev/null
eventually two_ready
eventually prints $catalog new_catalog

step "uninstalling leaves nothing behind"
if is_empty leftovers; then fail "the search for leftovers finds nothing even now"; fi
kubectl delete mutatingwebhookconfiguration,validatingwebhookconfiguration mirrorgate >/dev/null
$mirrorgate manifests --cluster | kubectl delete --ignore-not-found --timeout=240s -f - >/dev/null
is_empty leftovers || fail "left behind: $(leftovers)"
is_empty kubectl get namespace mirrorgate --ignore-not-found || fail "the namespace is left"

step "the Helm chart installs and uninstalls"
helm install mirrorgate manifests/helm/mirrorgate -n mirrorgate --create-namespace --set mirror=$root >/dev/null
eventually two_ready
eventually prints $catalog new_catalog
helm uninstall mirrorgate -n mirrorgate >/dev/null
eventually is_empty leftovers
step "passed"
