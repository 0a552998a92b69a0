resources:
  - ../../base
images:
  - name: quay.io/acme/api
    newTag: 2.7.0
