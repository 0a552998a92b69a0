# shellcheck shell=bash
# Argo CD, as it is after an install: it trusts no CA of the lab's, and has no login. Its programs run beside the node.

mkdir -p "$WORK"/argocd/{home,tmp,tls,ssh,plugins}
kubectl create -f - >/dev/null <<END
---
{apiVersion: v1, kind: Namespace, metadata: {name: argocd}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cm, namespace: argocd, labels: {app.kubernetes.io/part-of: argocd}}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-tls-certs-cm, namespace: argocd}}
---
apiVersion: v1
kind: Secret
metadata: {name: argocd-secret, namespace: argocd, labels: {app.kubernetes.io/part-of: argocd}}
stringData: {server.secretkey: for-the-lab-only}
---
apiVersion: argoproj.io/v1alpha1
kind: AppProject
metadata: {name: default, namespace: argocd}
spec: {sourceRepos: ["*"], destinations: [{server: "*", namespace: "*"}], clusterResourceWhitelist: [{group: "*", kind: "*"}]}
END

# In a Pod, the kubelet would keep this folder equal to the ConfigMap.
kubectl -n argocd get configmap argocd-tls-certs-cm --watch -o json |
  jq --unbuffered -r '.data // {} | to_entries[] | "\(.key) \(.value | @base64)"' |
  while read -r name content; do base64 -d <<<"$content" >"$WORK/argocd/tls/$name"; done &

# The one binary is each of Argo CD's programs.
argocd_program() {
  env -i "PATH=$PATH" "HOME=$WORK/argocd/home" "TMPDIR=$WORK/argocd/tmp" "KUBECONFIG=$KUBECONFIG" "GOGC=$GOGC" \
    "ARGOCD_BINARY_NAME=argocd-$1" ARGOCD_FAKE_IN_CLUSTER=true ARGOCD_GPG_ENABLED=false \
    "ARGOCD_ASK_PASS_SOCK=$WORK/argocd/askpass.sock" "ARGOCD_APP_CONF_PATH=$WORK/argocd" "ARGOCD_TLS_DATA_PATH=$WORK/argocd/tls" \
    "ARGOCD_SSH_DATA_PATH=$WORK/argocd/ssh" "ARGOCD_PLUGINSOCKFILEPATH=$WORK/argocd/plugins" \
    argocd "${@:2}" --redis=127.0.0.1:6379 &>"$WORK/argocd/$1.log" &
}
redis-server --bind 127.0.0.1 --save '' --dir "$WORK/argocd" &>"$WORK/argocd/redis.log" &
argocd_program repo-server --port 8081 --disable-tls
argocd_program application-controller --repo-server 127.0.0.1:8081 --repo-server-plaintext --kubeconfig "$KUBECONFIG" -n argocd
