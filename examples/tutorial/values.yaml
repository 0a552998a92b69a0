image: docker.io/library/busybox
tag: stable
# Also install the Grafana operator, from the community catalog.
grafana: false
