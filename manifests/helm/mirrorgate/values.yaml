# The mirror root, such as quay.example:443/mirror.
mirror: ""
# enforce or audit. Empty takes config.mode, or else enforce.
mode: ""
# The rest of the configuration file; see docs/configuration.md.
config: {}
# Empty means <mirror>/mirrorgate:<version>.
image: ""
replicas: 2
# How many replicas a drain may evict at once. Empty means all, which cannot block a single-node drain.
maxUnavailable: ""
# self-managed, service-ca or cert-manager.
tls: self-managed
# The oldest version of TLS that the replicas accept: "1.2" or "1.3".
tlsMinVersion: "1.2"
# Adds a ServiceMonitor, alerts and a dashboard: user-workload, or cluster (also true) for OpenShift's own Prometheus.
monitoring: false
# With monitoring, adds the dashboard for the OpenShift console.
dashboard: true
# Adds a CronJob that audits the cluster and writes PolicyReports, such as "17 * * * *".
auditSchedule: ""
# auto closes the webhook's port where that cannot lock the API server out. true closes both ports everywhere, to all but
# the API server and OpenShift's monitoring. false adds no NetworkPolicy.
networkPolicy: auto
# The API servers' addresses, such as [10.0.0.0/28]. networkPolicy=true needs them anywhere but on OVN-Kubernetes.
apiServerCidrs: []

# Of each replica. docs/development.md has what one needs.
resources:
  requests: {cpu: 10m, memory: 24Mi}
  limits: {cpu: "2", memory: 128Mi}
# The next three are for the replicas and the audit's Pods, as a Pod's spec has them.
nodeSelector: {}
tolerations: []
imagePullSecrets: []
# The replicas prefer separate nodes, unless you give a podAntiAffinity. The audit's Pods take only the nodeAffinity.
affinity: {}
# For every object. The labels go on the Pods too.
commonLabels: {}
commonAnnotations: {}
# For the replicas and the audit's Pods.
podLabels: {}
podAnnotations: {}
