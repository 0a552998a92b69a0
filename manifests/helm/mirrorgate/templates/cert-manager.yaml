{{- if eq .Values.tls "cert-manager" }}
apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {{ include "mirrorgate.metadata" (list . "mirrorgate-self-signed") }}
spec: {selfSigned: {}}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {{ include "mirrorgate.metadata" (list . "mirrorgate-ca") }}
spec:
  isCA: true
  commonName: mirrorgate-ca
  secretName: mirrorgate-ca
  duration: 87600h
  issuerRef: {name: mirrorgate-self-signed}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {{ include "mirrorgate.metadata" (list . "mirrorgate-ca") }}
spec: {ca: {secretName: mirrorgate-ca}}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {{ include "mirrorgate.metadata" (list . "mirrorgate") }}
spec:
  dnsNames: [mirrorgate.{{ .Release.Namespace }}.svc]
  secretName: mirrorgate-tls-cert-manager
  issuerRef: {name: mirrorgate-ca}
{{- end }}
