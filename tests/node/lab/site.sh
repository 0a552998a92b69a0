# shellcheck shell=bash
# What a site has before its first trip: an empty mirror with TLS and a login, an empty Git repository, and those parts
# of OpenShift that mirrorgate and steps.md use.

mkdir -p "$WORK/site" "$WORK/hosts/quay.example:8443"
# shellcheck disable=SC2016 # The hash of test-password.
echo 'tester:$2y$04$DCmnvojrtQ0oFVAYWCWr2ujW0S2cTwgKHjUWKBYWnQAguXl7KAg5S' >"$WORK/site/htpasswd"
cat >"$WORK/site/registry.yml" <<END
version: 0.1
storage: {filesystem: {rootdirectory: $WORK/site/registry}, delete: {enabled: true}}
http: {addr: ":8443", tls: {certificate: $WORK/tls.crt, key: $WORK/tls.key}}
auth: {htpasswd: {realm: lab, path: $WORK/site/htpasswd}}
END
# It would take the lab's REGISTRY_ variables for its own settings.
env -i "$(command -v docker-registry)" serve "$WORK/site/registry.yml" &>"$WORK/site/registry.log" &
git init --quiet --bare "$WORK/site/shop.git"
git daemon --export-all --enable=receive-pack "--base-path=$WORK/site" &

# The node trusts the mirror and has the pull secret, as OpenShift's do.
cp "$WORK/lab/ca.pem" "$WORK/hosts/quay.example:8443/ca.crt"
jq -n '{auths: {"quay.example:8443": {auth: ("tester:test-password" | @base64)}}}' >/var/lib/kubelet/config.json

{
  crd operators.coreos.com Subscription
  crd operators.coreos.com CatalogSource
  crd argoproj.io Application
  crd argoproj.io AppProject
  for kind in OperatorHub ClusterVersion ImageTagMirrorSet; do crd config.openshift.io $kind v1 Cluster; done
} | kubectl create -f - >/dev/null
eventually kubectl wait --for=condition=Established crd --all
for name in openshift-marketplace openshift-operators openshift-config; do kubectl create namespace $name >/dev/null; done
kubectl -n openshift-config create secret generic pull-secret --type=kubernetes.io/dockerconfigjson \
  --from-file=.dockerconfigjson=/var/lib/kubelet/config.json >/dev/null
kubectl create -f - >/dev/null <<END
apiVersion: config.openshift.io/v1
kind: ClusterVersion
metadata: {name: version}
status: {desired: {version: 4.22.0}, history: [{state: Completed, version: 4.22.0}]}
---
apiVersion: config.openshift.io/v1
kind: OperatorHub
metadata: {name: cluster}
spec: {}
END

# In the place of OLM.
kubectl -n openshift-marketplace get catalogsources --watch -o name | while read -r catalog; do
  kubectl -n openshift-marketplace patch "$catalog" --type merge -p '{"status": {"connectionState": {"lastObservedState": "READY"}}}' || true
done &>"$WORK/site/olm.log" &
