# shellcheck shell=bash disable=SC2034 # The scenarios use these variables.
# What the scenarios share. Sourced from the repository's root, inside node.sh.

root=127.0.0.1:5000/mirror
mirrorgate=target/mirrorgate
version=$($mirrorgate --version | cut -d' ' -f2)
kubectl() { command kubectl --cache-dir="$WORK/cache" "$@"; }
export HELM_CACHE_HOME=$WORK/helm HELM_CONFIG_HOME=$WORK/helm KUBECACHEDIR=$WORK/cache

step() { echo "node: $*"; }
fail() {
  echo "FAILED: $*" >&2
  kubectl get pods --all-namespaces >&2 || true
  kubectl get events --all-namespaces | tail -20 >&2 || true
  kubectl -n mirrorgate logs -l app.kubernetes.io/name=mirrorgate --tail=15 >&2 || true
  exit 1
}
eventually() {
  local deadline=$((SECONDS + 240))
  until "$@" &>"$WORK/last"; do
    ((SECONDS < deadline)) || fail "never happened: $* ($(tail -5 "$WORK/last"))"
    sleep 0.5
  done
}
# prints TEXT COMMAND...: whether the command's output holds the text.
prints() { [[ $("${@:2}") == *"$1"* ]]; }
is_empty() { local output && output=$("$@") && [[ -z $output ]]; }

new_image() { kubectl run probe --image=busybox:1 --dry-run=server -o 'jsonpath={.spec.containers[0].image}'; }
pods() { kubectl -n mirrorgate get pods -l app.kubernetes.io/name=mirrorgate -o "$1"; }
two_ready() { [[ $(pods 'jsonpath={.items[*].status.containerStatuses[0].ready}') == "true true" ]]; }

# crd GROUP KIND [VERSION [SCOPE]]
crd() {
  jq -n --arg group "$1" --arg kind "$2" --arg version "${3:-v1alpha1}" --arg scope "${4:-Namespaced}" '
    ($kind | ascii_downcase + "s") as $plural | {
    apiVersion: "apiextensions.k8s.io/v1", kind: "CustomResourceDefinition", metadata: {name: "\($plural).\($group)"},
    spec: {group: $group, scope: $scope, names: {kind: $kind, plural: $plural}, versions: [{name: $version,
      served: true, storage: true, schema: {openAPIV3Schema: {type: "object", "x-kubernetes-preserve-unknown-fields": true}}}]}}'
}
