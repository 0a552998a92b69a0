apiVersion: apps/v1
kind: Deployment
metadata:
  name: queue
spec:
  selector:
    matchLabels: {app: queue}
  template:
    metadata:
      labels: {app: queue}
    spec:
      # sleep ignores the request to stop, so waiting for it gains nothing.
      terminationGracePeriodSeconds: 1
      containers:
        - name: queue
          image: quay.io/acme/queue:1
          command: [sleep, "1000000"]
