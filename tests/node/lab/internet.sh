# shellcheck shell=bash
# The world outside the lab's gap, in a network of its own: a registry, a chart repository and a Git server.

touch "$WORK/outside" && unshare "--net=$WORK/outside" true
outside ip link set lo up && outside ip addr add 10.99.0.1/32 dev lo
mkdir -p "$WORK"/internet/{layer/bin,charts,git}

cat >"$WORK/internet/registry.yml" <<END
version: 0.1
storage: {filesystem: {rootdirectory: $WORK/internet/registry}}
http: {addr: ":443", tls: {certificate: $WORK/tls.crt, key: $WORK/tls.key}}
END
outside docker-registry serve "$WORK/internet/registry.yml" &>"$WORK/internet/registry.log" &
cp "$BUSYBOX" "$WORK/internet/layer/bin/" && ln -s busybox "$WORK/internet/layer/bin/sleep"
tar -C "$WORK/internet/layer" -cf "$WORK/internet/layer.tar" .
for name in web:1 web:2 cache:1 queue:1; do
  eventually outside crane append --oci-empty-base -f "$WORK/internet/layer.tar" -t quay.io/acme/$name
  eventually outside crane mutate quay.io/acme/$name --set-platform linux/amd64 --env PATH=/bin --label name=$name
done

helm package "$WORK/lab/queue" -d "$WORK/internet/charts" >/dev/null && rm -r "$WORK/lab/queue"
helm repo index "$WORK/internet/charts"
outside "$BUSYBOX" httpd -p 80 -h "$WORK/internet/charts"

git init --quiet --bare "$WORK/internet/git/shop.git"
outside git daemon --export-all --enable=receive-pack "--base-path=$WORK/internet/git" &
git init --quiet "$WORK/lab/shop" && git -C "$WORK/lab/shop" remote add origin git://git.example.com/shop.git
git -C "$WORK/lab/shop" add --all && git -C "$WORK/lab/shop" commit --quiet --message 'Open the shop'
eventually outside git -C "$WORK/lab/shop" push --set-upstream origin main
