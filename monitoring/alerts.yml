# Prometheus alert rules, for APIs that are scraped as the job "bezzel".
# Every API reports the same figures from SQL, so the rules take their max, and never their sum.
groups:
  - name: bezzel
    rules:
      - alert: BezzelApiDown
        expr: up{job="bezzel"} == 0 or absent(up{job="bezzel"})
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: An API does not answer, or Prometheus knows of none.

      - alert: BezzelDatabaseDown
        expr: bezzel_database_up == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: An API cannot reach the database.

      - alert: BezzelNoWorkers
        expr: max by (job) (bezzel_workers) == 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: No worker is alive, so no job runs.

      - alert: BezzelQueueStalled
        expr: max by (job, queue) (bezzel_queue_age_seconds) > 600
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: A job has waited over ten minutes for a worker. Check Redis, or add workers.

      - alert: BezzelServerErrors
        # Each route is judged alone, or probes and polls would hide that every submit fails.
        # The long window keeps a few requests in view on a light load.
        expr: |
          sum by (job, route) (rate(bezzel_request_seconds_count{status=~"5..", route!~"health|readiness|metrics"}[15m]))
            / sum by (job, route) (rate(bezzel_request_seconds_count[15m])) > 0.05
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Over 5% of the requests to one route end in a server error. The log has the causes.

      - alert: BezzelStorageNearlyFull
        expr: max by (job) (bezzel_stored_bytes) > 80e9 # 80% of the default BEZZEL_MAX_STORED_BYTES
        labels: { severity: warning }
        annotations:
          summary: Results are near BEZZEL_MAX_STORED_BYTES. Delete jobs, or raise it.

      - alert: BezzelAuditDisagreement
        expr: max by (job) (increase(bezzel_audit_disagreements_total[1h])) > 0
        labels: { severity: critical }
        annotations:
          summary: Two runs of one shard disagreed. The log names the worker that was wrong.
