apiVersion: operators.coreos.com/v1alpha1
kind: Subscription
metadata: {name: trustee-operator, namespace: trustee}
spec:
  name: trustee-operator
  channel: stable
  source: redhat-operators
  sourceNamespace: openshift-marketplace
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: shop}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
        - name: web
          image: nginx:1.27
          env:
            - {name: WORKER_IMAGE, value: "quay.io/shop/worker:2"}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: acm, namespace: openshift-gitops}
spec:
  project: default
  destination: {name: in-cluster, namespace: open-cluster-management}
  source:
    repoURL: quay.io/validatedpatterns
    chart: acm
    targetRevision: 0.1.*
