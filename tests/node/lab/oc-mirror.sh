#!/usr/bin/env bash
# Stands in for oc-mirror v2 in the lab, with its flags and the layout of its folder. It copies and deletes
# `additionalImages` with skopeo. Of a catalog, it writes only the CatalogSource.
set -euo pipefail
config='' from='' since=9999 workspace='' list='' destination='' is_deletion=false is_v2=false
while (($# > 0)); do
  case $1 in
  delete) is_deletion=true ;;
  --v2) is_v2=true ;;
  --generate) ;;
  -c) config=$2 && shift ;;
  --from) from=${2#file://} && shift ;;
  --since) since=$2 && shift ;;
  --workspace) workspace=${2#file://} && shift ;;
  --delete-yaml-file) list=$2 && shift ;;
  file://* | docker://*) destination=$1 ;;
  *) echo "oc-mirror: unknown argument $1" >&2 && exit 2 ;;
  esac
  shift
done
$is_v2 || { echo "oc-mirror: give --v2" >&2 && exit 2; }

# query FILTER: of the file of -c.
query() { sed '1a metadata: {name: set}' "$config" | kubectl patch --local -f - --type merge -p '{}' -o json | jq -r "$1"; }
copy() { skopeo --insecure-policy copy --quiet --preserve-digests "$@"; }

to_disk() {
  local folder=${destination#file://} new image
  local history=$folder/working-dir/history
  new=$(mktemp -d) && mkdir -p "$folder/working-dir" && touch "$history"
  for image in $(query '.mirror.additionalImages[]?.name'); do
    awk -v since="$since" '$1 < since { print $2 }' "$history" | grep -qxF "$image" && continue
    echo "to disk: $image"
    copy "docker://$image" "dir:$new/${image//[\/:]/_}"
    echo "$(date -u +%F) $image" >>"$history"
  done
  tar -C "$new" -cf "$folder/mirror_000001.tar" . && rm -r "$new"
}

to_mirror() {
  local cache=$HOME/.oc-mirror resources=$from/working-dir/cluster-resources root=${destination#docker://} image name
  mkdir -p "$cache" "$resources" && tar -C "$cache" -xf "$from/mirror_000001.tar"
  for image in $(query '.mirror.additionalImages[]?.name'); do
    copy "dir:$cache/${image//[\/:]/_}" "$destination/${image#*/}"
  done
  query '[.mirror.additionalImages[]?.name | sub("/[^/]*$"; "")] | unique | {
    apiVersion: "config.openshift.io/v1", kind: "ImageTagMirrorSet", metadata: {name: "itms-generic-0"},
    spec: {imageTagMirrors: map({source: ., mirrors: [sub("^[^/]*"; "'"$root"'")]})}}' >"$resources/itms-oc-mirror.yaml"
  for image in $(query '.mirror.operators[]?.catalog'); do
    name=${image##*/} && name=cs-${name//[:.]/-}
    jq -n --arg name "$name" --arg image "$root/${image#*/}" '{apiVersion: "operators.coreos.com/v1alpha1", kind: "CatalogSource",
      metadata: {name: $name, namespace: "openshift-marketplace"}, spec: {sourceType: "grpc", image: $image}}' >"$resources/$name.yaml"
  done
}

if $is_deletion && [[ -n $workspace ]]; then
  mkdir -p "$workspace/working-dir/delete"
  query '.delete.additionalImages[]?.name | sub("^[^/]*"; "'"$destination"'")' >"$workspace/working-dir/delete/delete-images.yaml"
elif $is_deletion; then
  while read -r image; do echo "deleting: $image" && skopeo delete "$image"; done <"$list"
elif [[ -n $from ]]; then
  to_mirror
else
  to_disk
fi
