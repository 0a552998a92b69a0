groups:
  - name: mirrorgate
    rules:
      - alert: MirrorgateDown
        expr: absent(up{job="mirrorgate"} == 1)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No mirrorgate replica is running.
          description: New Pods keep their outside images, and in enforce mode Subscriptions and Applications cannot be created or given a new reference. Run mirrorgate doctor.
      - alert: MirrorgateFailingOpen
        # The API server creates this series at its first failure, which increase() alone would miss.
        expr: |
          sum by (name) (increase(apiserver_admission_webhook_fail_open_count{name=~".+[.]mirrorgate[.]io"}[10m])) > 0
          or sum by (name) (
            apiserver_admission_webhook_fail_open_count{name=~".+[.]mirrorgate[.]io"}
            unless apiserver_admission_webhook_fail_open_count offset 10m
          ) > 0
        labels: {severity: warning}
        annotations:
          summary: The API server admitted objects without mirrorgate's answer.
          description: Calls to {{ $labels.name }} failed. Run mirrorgate doctor for the cause, and mirrorgate audit for what slipped through.
      - alert: MirrorgateCertificateExpiring
        expr: (mirrorgate_certificate_expiry_timestamp_seconds > 0) - time() < 14 * 86400
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The webhook's certificate ends within 14 days.
          description: It should have been renewed by now. Read the log of {{ $labels.pod }}.
      - alert: MirrorgateFactsStale
        expr: mirrorgate_fact_state{state=~"stale|pending"} == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: mirrorgate cannot read part of the cluster.
          description: It decides from the last {{ $labels.source }} that it saw. Check its ClusterRole and its log.
      - alert: MirrorgateLimitReached
        expr: |
          sum(increase(mirrorgate_over_budget_total[15m])) > 0 or sum(mirrorgate_facts_left_out) > 0
        labels: {severity: warning}
        annotations:
          summary: An object was too large for mirrorgate to review or to keep.
          description: Its log names the object. Such an object is admitted as it is, and may point outside.
      - alert: MirrorgateConfigurationRefused
        expr: mirrorgate_reload_failed == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: mirrorgate refused a new version of its {{ $labels.what }}.
          description: Running replicas keep the last good one. A replica that starts on a bad configuration rewrites nothing new. The log names the line.
      - alert: MirrorgateRejections
        expr: sum by (kind) (increase(mirrorgate_requests_total{action="rejected",dry_run="false"}[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: mirrorgate rejected a {{ $labels.kind }}.
          description: Events with the reason Rejected say which one, and what to do.
