apiVersion: mirror.openshift.io/v2alpha1
kind: ImageSetConfiguration
mirror:
  operators:
    - catalog: registry.redhat.io/redhat/redhat-operator-index:v4.22
      packages:
        - name: openshift-gitops-operator
  additionalImages:
    - name: docker.io/library/nginx:1.26
    - name: quay.io/validatedpatterns/acm:0.1.27
