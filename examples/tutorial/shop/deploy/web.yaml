apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      # sleep ignores the request to stop, so waiting for it gains nothing.
      terminationGracePeriodSeconds: 1
      containers:
        - name: web
          image: quay.io/acme/web:1
          command: [sleep, "1000000"]
