apiVersion: apps/v1
kind: Deployment
metadata:
  name: till
spec:
  selector:
    matchLabels: {app: till}
  template:
    metadata:
      labels: {app: till}
    spec:
      containers:
        - name: main
          image: quay.io/acme/till:{{ required "the pattern sets the tag" .Values.tag }}
