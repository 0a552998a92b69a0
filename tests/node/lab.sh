#!/usr/bin/env bash
# Furnishes node.sh for docs/tutorial.md, then runs a command or a shell in a scratch folder. scripts/lab starts it.
set -euo pipefail
# shellcheck source=tests/node/common.sh
source tests/node/common.sh
outside=127.0.0.1:5001

# A second registry stands in for Docker Hub, with an image made from Debian's busybox.
cat >"$WORK/outside.yml" <<END
version: 0.1
storage: {filesystem: {rootdirectory: $WORK/outside}}
http: {addr: "$outside"}
END
docker-registry serve "$WORK/outside.yml" &>"$WORK/outside.log" &
mkdir -p "$WORK/busybox/bin"
for name in sh sleep; do ln -s busybox "$WORK/busybox/bin/$name"; done
cp "$BUSYBOX" "$WORK/busybox/bin/"
tar -C "$WORK/busybox" -cf "$WORK/busybox.tar" .
eventually crane append --oci-empty-base -f "$WORK/busybox.tar" -t $outside/library/busybox:stable
eventually crane mutate $outside/library/busybox:stable --set-platform linux/amd64 --env PATH=/bin --cmd sh

# What mirrorgate reads of a disconnected OpenShift. No controller acts on these, so their status is written here.
{
  crd operators.coreos.com Subscription
  crd operators.coreos.com CatalogSource
  crd config.openshift.io OperatorHub v1 Cluster
  crd config.openshift.io ClusterVersion v1 Cluster
} | kubectl create -f - >/dev/null
eventually kubectl wait --for=condition=Established crd --all
for name in openshift-marketplace openshift-operators; do kubectl create namespace $name >/dev/null; done
kubectl create -f - >/dev/null <<END
apiVersion: config.openshift.io/v1
kind: ClusterVersion
metadata: {name: version}
status: {desired: {version: 4.22.0}, history: [{state: Completed, version: 4.22.0}]}
---
apiVersion: config.openshift.io/v1
kind: OperatorHub
metadata: {name: cluster}
spec: {disableAllDefaultSources: true}
---
apiVersion: operators.coreos.com/v1alpha1
kind: CatalogSource
metadata: {name: cs-redhat-operator-index-v4-22, namespace: openshift-marketplace}
spec: {sourceType: grpc, image: "$root/redhat/redhat-operator-index:v4.22"}
status: {connectionState: {lastObservedState: READY}}
END

# Copies, so that nothing done as root in the lab changes the checkout.
mkdir "$WORK/lab" "$WORK/bin"
cp -r examples/tutorial "$WORK/lab/shop"
cp target/mirrorgate-image.tar "$WORK/lab/"
cp $mirrorgate "$WORK/bin/"
cd "$WORK/lab"
export PATH=$WORK/bin:$PATH

if (($# > 0)); then exec "$@"; fi
echo "The lab is open. Follow docs/tutorial.md, and type exit to remove it all."
PS1='lab$ ' HISTFILE=$WORK/history exec bash --norc -i
