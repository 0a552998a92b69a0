{{- $selfManaged := eq .Values.tls "self-managed" }}
{{- $labels := include "mirrorgate.labels" . }}
{{- $file := printf "%s\n" (include "mirrorgate.config" .) }}
apiVersion: v1
kind: ConfigMap
metadata: {{ include "mirrorgate.metadata" (list . "mirrorgate" (dict "mirrorgate.io/generated-sha256" (sha256sum $file))) }}
{{- /* toYaml indents the text, since nindent does not know all that YAML takes for the end of a line. */}}
{{ dict "data" (dict "config.yaml" $file) | toYaml }}
---
{{- $annotations := dict }}
{{- if eq .Values.tls "service-ca" }}
  {{- $_ := set $annotations "service.beta.openshift.io/serving-cert-secret-name" "mirrorgate-tls-service-ca" }}
  {{- $_ := set $annotations "service.beta.openshift.io/serving-cert-generation-error-num" "0" }}
{{- end }}
apiVersion: v1
kind: Service
metadata: {{ include "mirrorgate.metadata" (list . "mirrorgate" $annotations) }}
spec:
  selector: {{ $labels }}
  ports:
    - {name: https, port: 443, targetPort: https}
    - {name: admin, port: 8080, targetPort: admin}
---
apiVersion: apps/v1
kind: Deployment
metadata: {{ include "mirrorgate.metadata" (list . "mirrorgate") }}
spec:
  replicas: {{ .Values.replicas }}
  selector: {matchLabels: {{ $labels }}}
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}
  template:
    metadata: {{ include "mirrorgate.podMetadata" (list . (fromYaml $labels)) }}
    spec:
      serviceAccountName: mirrorgate
      priorityClassName: system-cluster-critical
      enableServiceLinks: false
      securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
      {{- range $key, $value := include "mirrorgate.placement" . | fromJson }}
      {{ $key }}: {{ toJson $value }}
      {{- end }}
      {{- $affinity := .Values.affinity | default dict }}
      affinity:
        {{- range $key, $value := $affinity }}
        {{ $key }}: {{ toJson $value }}
        {{- end }}
        {{- if not (hasKey $affinity "podAntiAffinity") }}
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm: {labelSelector: {matchLabels: {{ $labels }}}, topologyKey: kubernetes.io/hostname}
        {{- end }}
      containers:
        - name: mirrorgate
          image: {{ include "mirrorgate.image" . | quote }}
          imagePullPolicy: IfNotPresent
          args:
            - serve
            - --namespace={{ .Release.Namespace }}
            - --config=/etc/mirrorgate/config/config.yaml
            - --shutdown-delay=5
            {{- if $selfManaged }}
            - --tls-self-managed
            {{- else }}
            - --tls-cert=/etc/mirrorgate/tls/tls.crt
            - --tls-key=/etc/mirrorgate/tls/tls.key
            {{- end }}
            {{- if eq (toString .Values.tlsMinVersion) "1.3" }}
            - --tls-min-version=1.3
            {{- end }}
          env:
            - {name: MIRRORGATE_POD, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: metadata.name}}}
          ports:
            - {name: https, containerPort: 8443}
            - {name: admin, containerPort: 8080}
          readinessProbe: {httpGet: {path: /readyz, port: admin}, periodSeconds: 2, timeoutSeconds: 2}
          livenessProbe: {httpGet: {path: /healthz, port: admin}, timeoutSeconds: 5, failureThreshold: 6}
          {{- with .Values.resources }}
          resources: {{ toJson . }}
          {{- end }}
          securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
            - {name: config, mountPath: /etc/mirrorgate/config, readOnly: true}
            {{- if not $selfManaged }}
            - {name: tls, mountPath: /etc/mirrorgate/tls, readOnly: true}
            {{- end }}
      volumes:
        - {name: config, configMap: {name: mirrorgate}}
        {{- if not $selfManaged }}
        - {name: tls, secret: {secretName: mirrorgate-tls-{{ .Values.tls }}}}
        {{- end }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{ include "mirrorgate.metadata" (list . "mirrorgate") }}
spec:
  maxUnavailable: {{ .Values.maxUnavailable | default .Values.replicas }}
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector: {matchLabels: {{ $labels }}}
