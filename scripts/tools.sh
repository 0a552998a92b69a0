# shellcheck shell=bash
# Sourced from the repository's root. Puts the programs that tests need on PATH, and installs missing ones under target/.

tools=$PWD/target/tools
kubernetes=1.34
argocd=3.4
export PATH=${KUBEBUILDER_ASSETS:+$KUBEBUILDER_ASSETS:}$PATH:$tools/conda/bin:$tools/envtest:$tools/debian/usr/bin:$tools/debian/bin

has() {
  local program
  for program; do command -v "$program" >/dev/null || return 1; done
}

# Many tests mostly wait, so more of them run at once than there are cores.
cargo_test() {
  RUST_TEST_THREADS=${RUST_TEST_THREADS:-$(($(getconf _NPROCESSORS_ONLN) + 4))} \
    cargo test --locked --features unstable-harness --no-fail-fast "$@"
}

from_conda() {
  local conda verb=create
  [[ -d $tools/conda/conda-meta ]] && verb=install
  conda=$(command -v micromamba || command -v mamba || command -v conda) || return 1
  echo "Installing $* under target/tools" >&2
  "$conda" "$verb" --yes --quiet --prefix "$tools/conda" --override-channels --channel conda-forge "$@" >&2
}

# Unpacks packages with lists of its own, so that it needs no root and starts no service.
from_debian() {
  has apt-get dpkg || return 1
  echo "Unpacking $* under target/tools" >&2
  local apt=(apt-get -qq -o "Dir::State::Lists=$tools/apt/lists" -o "Dir::Cache=$tools/apt" -o "APT::Sandbox::User=$(id -un)")
  mkdir -p "$tools/apt/lists/partial" "$tools/debian"
  (
    cd "$tools/apt" && "${apt[@]}" update && "${apt[@]}" download "$@" || exit 1
    for package in ./*.deb; do dpkg -x "$package" "$tools/debian" && rm "$package" || exit 1; done
  ) >&2
}

from_envtest() {
  local version=v$kubernetes.0 platform
  platform=$(uname -sm | tr 'A-Z ' 'a-z-' | sed 's/x86_64/amd64/; s/aarch64/arm64/')
  mkdir -p "$tools/envtest"
  curl -fsSL "https://github.com/kubernetes-sigs/controller-tools/releases/download/envtest-$version/envtest-$version-$platform.tar.gz" |
    tar -xz --strip-components=2 -C "$tools/envtest"
}

need_api_server() {
  has kube-apiserver etcd kubectl ||
    from_conda "kubernetes-server=$kubernetes" "kubernetes-client=$kubernetes" etcd ||
    from_envtest ||
    { echo "error: found no kube-apiserver, etcd and kubectl; install micromamba, or set KUBEBUILDER_ASSETS" >&2; return 1; }
}

need_helm() { has helm || from_conda kubernetes-helm; }
need_helm3() { [[ -x $tools/helm3/conda/bin/helm ]] || tools=$tools/helm3 from_conda kubernetes-helm=3; }
need_argocd() { has argocd redis-server || from_conda "argocd-cli=$argocd" redis-server; }
need_oldest_argocd() { [[ -x $tools/oldest-argocd/conda/bin/argocd ]] || tools=$tools/oldest-argocd from_conda argocd-cli=3.1; }
# It has to be of the compiler's own LLVM, which the system's seldom is.
need_profdata() {
  local llvm
  llvm=$(rustc -vV | sed -n 's/^LLVM version: \([0-9]*\).*/\1/p')
  profdata=$tools/llvm-$llvm/conda/bin/llvm-profdata
  [[ -x $profdata ]] || tools=$tools/llvm-$llvm from_conda "llvm-tools=$llvm"
}
need_kustomize() { has kustomize || from_conda kustomize; }
need_opa() { has opa || from_conda opa; }
need_cargo_deny() { has cargo-deny || from_conda cargo-deny; }
need_oc() { has oc || from_conda openshift-cli; }
need_pre_commit() { has pre-commit || from_conda pre-commit; }
need_actionlint() { has actionlint || from_conda actionlint; }
need_registry() { has docker-registry || from_debian docker-registry; }
need_promtool() { has promtool || { from_debian prometheus && has promtool; } || from_debian promtool; }

need_lab() {
  need_node && need_api_server && need_argocd && need_oc && has git openssl nsenter && { has skopeo || from_conda skopeo; }
}

need_node() {
  [[ $(id -u) == 0 ]] && has ip jq && unshare --net --mount --pid --fork true || return 1
  has kubelet kube-scheduler kube-controller-manager || from_conda "kubernetes-server=$kubernetes" || return 1
  has crane || from_conda crane || return 1
  export CNI_BIN=$tools/debian/usr/lib/cni BUSYBOX
  [[ -d $CNI_BIN ]] || from_debian containerd runc busybox-static containernetworking-plugins || return 1
  BUSYBOX=$(find "$tools/debian" -path "*/bin/busybox" -type f)
  PATH=$PATH:$tools/debian/usr/sbin
  need_registry && need_helm
}
