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
# Adds a ServiceMonitor, alerts and a dashboard: user-workload, or cluster (also true) for OpenShift's own Prometheus.
monitoring: false
# With monitoring, adds the dashboard for the OpenShift console.
dashboard: true
# Adds a CronJob that audits the cluster and writes PolicyReports, such as "17 * * * *".
auditSchedule: ""
# Adds a NetworkPolicy: only the API server and OpenShift's monitoring reach the replicas.
networkPolicy: false
# The API servers' addresses, such as [10.0.0.0/28]. The policy needs them anywhere but on OpenShift.
apiServerCidrs: []
