apiVersion: acme.example/v1
kind: Widget
metadata:
  name: search
  namespace: shop
spec:
  engine:
    image: quay.io/acme/engine:2.1
  plugins:
    - url: oci://ghcr.io/acme/ranking:1.4
  source:
    url: https://github.com/acme/search.git
  workers:
    - image: nginx:1.27
