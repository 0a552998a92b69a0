apiVersion: operators.coreos.com/v1alpha1
kind: Subscription
metadata:
  name: pipelines
  namespace: openshift-operators
spec:
  name: openshift-pipelines-operator-rh
  channel: latest
  source: redhat-operators
  sourceNamespace: openshift-marketplace
