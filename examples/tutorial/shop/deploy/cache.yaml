apiVersion: apps/v1
kind: Deployment
metadata:
  name: cache
spec:
  selector:
    matchLabels: {app: cache}
  template:
    metadata:
      labels: {app: cache}
    spec:
      # sleep ignores the request to stop, so waiting for it gains nothing.
      terminationGracePeriodSeconds: 1
      containers:
        - name: cache
          image: quay.io/acme/cache:1
          command: [sleep, "1000000"]
