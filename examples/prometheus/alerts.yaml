# Example alerts. Totals that come from the database are the same on every replica, hence `max`.
groups:
  - name: countersign
    rules:
      - alert: CountersignDown
        expr: up{job="countersign"} == 0 or absent(up{job="countersign"})
        for: 1m
        labels: { severity: page }
        annotations:
          summary: A replica does not answer. With none left, agents can run no tool.

      - alert: CountersignDatabaseAway
        expr: countersign_database_up == 0
        for: 30s
        labels: { severity: page }
        annotations:
          summary: "{{ $labels.instance }} cannot reach its database, and refuses every request."

      - alert: CountersignSlackDisconnected
        expr: max(countersign_slack_up) == 0
        for: 2m
        labels: { severity: page }
        annotations:
          summary: No replica receives clicks or /agent-kill. Review and kill from the command line.

      - alert: CountersignCardsLate
        expr: max(countersign_slack_outbox_lag_seconds) > 120
        for: 2m
        labels: { severity: page }
        annotations:
          summary: A card or notice has waited {{ $value | humanizeDuration }} to reach Slack.

      - alert: CountersignSlackErrors
        expr: sum by (error) (rate(countersign_slack_errors_total[5m])) > 0.1
        for: 10m
        labels: { severity: ticket }
        annotations:
          summary: Slack keeps answering {{ $labels.error }}.

      - alert: CountersignReviewsWaiting
        expr: max(countersign_pending_oldest_seconds) > 1800
        labels: { severity: ticket }
        annotations:
          summary: A request has waited {{ $value | humanizeDuration }} for its reviewers.

      - alert: CountersignWebhooksLate
        expr: max(countersign_webhook_outbox_lag_seconds) > 900
        labels: { severity: ticket }
        annotations:
          summary: A webhook has gone undelivered for {{ $value | humanizeDuration }}.

      - alert: CountersignSlow
        expr: histogram_quantile(0.99, sum by (le) (rate(countersign_decision_seconds_bucket[5m]))) > 0.25
        for: 10m
        labels: { severity: ticket }
        annotations:
          summary: One decision in a hundred takes over 250 ms.

      - alert: CountersignRulesFailing
        expr: sum by (agent) (rate(countersign_decisions_total{code="rule_error"}[5m])) > 0
        for: 10m
        labels: { severity: ticket }
        annotations:
          summary: Calls of {{ $labels.agent }} are denied because a rule cannot be evaluated.

      - alert: CountersignPoliciesDiffer
        expr: max(countersign_policies) > 1
        for: 5m
        labels: { severity: ticket }
        annotations:
          summary: Replicas are on different policies, so one call can get different answers.

      - alert: CountersignKillInForce
        expr: max(countersign_active_kills) > 0
        for: 24h
        labels: { severity: info }
        annotations:
          summary: Something has been halted for a day. `/agent-kill status` says what.
