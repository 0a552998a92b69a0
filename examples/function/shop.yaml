apiVersion: v1
kind: Pod
metadata: {name: web, namespace: shop}
spec:
  containers:
    - {name: web, image: "nginx:1.27"}
---
apiVersion: operators.coreos.com/v1alpha1
kind: Subscription
metadata: {name: amq-streams, namespace: shop}
spec: {name: amq-streams, source: redhat-operators, sourceNamespace: openshift-marketplace}
