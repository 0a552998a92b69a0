#!/usr/bin/env bash
# Furnishes node.sh for docs/tutorial.md, then runs a command or a shell in a scratch folder. scripts/lab starts it.
set -euo pipefail
# shellcheck source=tests/node/common.sh
source tests/node/common.sh

# Copies, so that nothing done as root in the lab changes the checkout.
cp -r examples/tutorial "$WORK/lab"
mkdir "$WORK/bin" "$WORK/home"
cp target/mirrorgate-image.tar "$WORK/lab/"
cp $mirrorgate "$WORK/bin/"
for name in oc-mirror outside steps; do cp "tests/node/lab/$name.sh" "$WORK/bin/$name"; done
export PATH=$WORK/bin:$PATH HOME=$WORK/home
unset "${!XDG_@}" REGISTRY_AUTH_FILE DOCKER_CONFIG
git config --global user.name Reader && git config --global user.email reader@example.com
git config --global init.defaultBranch main

# Each side's address exists only in its own network.
printf '%s\n' '127.0.0.1 localhost' '10.99.0.1 quay.io git.example.com charts.example.com' \
  '10.88.0.1 quay.example git.corp.example' >"$WORK/etc-hosts"
mount --bind "$WORK/etc-hosts" /etc/hosts
new_key=(-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 30)
openssl req -x509 "${new_key[@]}" -subj /CN=lab -keyout "$WORK/ca.key" -out "$WORK/lab/ca.pem" 2>/dev/null
openssl req -x509 "${new_key[@]}" -subj /CN=registry -CA "$WORK/lab/ca.pem" -CAkey "$WORK/ca.key" \
  -addext basicConstraints=CA:FALSE -addext subjectAltName=DNS:quay.io,DNS:quay.example \
  -keyout "$WORK/tls.key" -out "$WORK/tls.crt" 2>/dev/null
export SSL_CERT_FILE=$WORK/lab/ca.pem CURL_CA_BUNDLE=$WORK/lab/ca.pem

# The answers to what steps.md asks.
export DISK=disk OWN_IMAGE=mirrorgate-image.tar REGISTRY_CA=ca.pem
export REGISTRY_USER=tester REGISTRY_PASSWORD=test-password REGISTRY_READER=tester REGISTRY_READER_PASSWORD=test-password

for side in internet site argocd; do
  # shellcheck source=/dev/null # Each is checked by itself.
  source "tests/node/lab/$side.sh"
done
cd "$WORK/lab"

if (($# > 0)); then exec "$@"; fi
echo "The lab is open. Follow docs/tutorial.md, and type exit to remove it all."
PS1='lab$ ' HISTFILE=$WORK/history exec bash --norc -i
