{{- if eq .Values.tls "cert-manager" }}
apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {{- include "mirrorgate.metadata" (list . "mirrorgate-self-signed") | nindent 2 }}
spec: {selfSigned: {}}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {{- include "mirrorgate.metadata" (list . "mirrorgate-ca") | nindent 2 }}
spec:
  isCA: true
  commonName: mirrorgate-ca
  secretName: mirrorgate-ca
  duration: 87600h
  issuerRef: {name: mirrorgate-self-signed}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {{- include "mirrorgate.metadata" (list . "mirrorgate-ca") | nindent 2 }}
spec: {ca: {secretName: mirrorgate-ca}}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {{- include "mirrorgate.metadata" (list . "mirrorgate") | nindent 2 }}
spec:
  dnsNames: [mirrorgate.{{ .Release.Namespace }}.svc]
  secretName: mirrorgate-tls-cert-manager
  issuerRef: {name: mirrorgate-ca}
{{- end }}
