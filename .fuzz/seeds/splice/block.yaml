apiVersion: v1
kind: Pod
spec:
  containers:
  - image: &a "a:1" # note
  - {image: *a}
  - image: >-
      b
---
apiVersion: operators.coreos.com/v1
kind: Subscription
spec:
  <<: {name: a}
  source: 'redhat-operators'
