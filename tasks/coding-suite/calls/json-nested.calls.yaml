format: json
prompt: >-
  Create an alert named slow-search. It should fire when the metric search.latency stays above 1.5 seconds for
  a quarter of an hour. Page the team sre first, and then send email to the team search. Nobody wants to be
  told when it recovers.
tools:
  - name: create_alert
    description: Watch a metric, and tell people when it meets a condition.
    parameters:
      type: object
      required: [name, condition, notify]
      properties:
        name: { type: string }
        condition:
          type: object
          required: [metric, comparison, threshold_ms]
          properties:
            metric: { type: string }
            comparison: { type: string, enum: [above, below] }
            threshold_ms: { type: integer }
            for_seconds: { type: integer, default: 60 }
        notify:
          type: array
          description: Who is told, in order.
          items:
            type: object
            required: [team]
            properties:
              team: { type: string }
              channel: { type: string, enum: [email, chat, page], default: email }
        notify_on_recovery: { type: boolean, default: true }
        enabled: { type: boolean, default: true }
expect:
  - name: create_alert
    arguments:
      name: slow-search
      condition: { metric: search.latency, comparison: above, threshold_ms: 1500, for_seconds: 900 }
      notify: [{ team: sre, channel: page }, { team: search }]
      notify_on_recovery: false
