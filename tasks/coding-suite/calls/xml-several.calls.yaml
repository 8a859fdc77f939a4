format: xml
prompt: |-
  These are the files in logs/:

  logs/api.log      840 MB
  logs/auth.log      12 MB
  logs/cron.log       0 MB
  logs/worker.log   310 MB

  Compress each one that is over 100 MB, with zstd, and delete the empty one.
tools:
  - name: compress_file
    description: Replace one file with a compressed copy.
    parameters:
      type: object
      required: [path]
      properties:
        path: { type: string }
        method: { type: string, enum: [gzip, zstd, xz], default: gzip }
        keep_original: { type: boolean, default: false }
  - name: delete_file
    description: Delete one file.
    parameters:
      type: object
      required: [path]
      properties:
        path: { type: string }
expect:
  - { name: compress_file, arguments: { path: logs/api.log, method: zstd } }
  - { name: compress_file, arguments: { path: logs/worker.log, method: zstd } }
  - { name: delete_file, arguments: { path: logs/cron.log } }
