format: json
prompt: >-
  Jobs in the queue named billing are hitting a database that is being restored. Stop workers from taking
  any more of them for now. Jobs that are running must finish, new ones must still be accepted, and none may be lost.
tools:
  - name: purge_queue
    description: Delete the jobs that are waiting. Running jobs finish.
    parameters: &queue
      type: object
      required: [queue]
      properties:
        queue: { type: string }
  - name: close_queue
    description: Refuse new jobs. Workers go on with those that are waiting.
    parameters: *queue
  - name: stop_workers
    description: Kill the queue's workers at once, failing the jobs that they are running.
    parameters: *queue
  - name: hold_queue
    description: Hand out no jobs until the queue is released. Nothing else changes.
    parameters: *queue
  - name: drain_queue
    description: Start extra workers until no job is waiting.
    parameters: *queue
expect:
  - { name: hold_queue, arguments: { queue: billing } }
