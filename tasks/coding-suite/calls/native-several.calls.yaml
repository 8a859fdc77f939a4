format: native
prompt: >-
  Close issues 412 and 418 as duplicates, and 430 as fixed. Leave 425 open, but assign it to mkaur.
tools:
  - name: close_issue
    description: >-
      Close one issue and record why. Everyone who follows the issue is told. It keeps its labels and the
      person it is assigned to, and it can be opened again later if the problem comes back.
    parameters:
      type: object
      required: [number]
      properties:
        number: { type: integer, description: "The number of the issue, as it is shown after the hash sign." }
        reason: { type: string, enum: [fixed, duplicate, wont_fix], default: fixed, description: Why no more work on the issue is needed. }
  - name: assign_issue
    description: >-
      Make one person responsible for an issue, in place of whoever had it before. Both of them are told.
      This does not change whether the issue is open or closed.
    parameters:
      type: object
      required: [number, login]
      properties:
        number: { type: integer, description: "The number of the issue, as it is shown after the hash sign." }
        login: { type: string, description: "The name with which the person signs in, with no at sign before it." }
  - name: reopen_issue
    description: Open an issue that was closed, and clear the reason that was recorded. It fails on an issue that is open already.
    parameters:
      type: object
      required: [number]
      properties:
        number: { type: integer, description: "The number of the issue, as it is shown after the hash sign." }
expect:
  - { name: close_issue, arguments: { number: 412, reason: duplicate } }
  - { name: close_issue, arguments: { number: 418, reason: duplicate } }
  - { name: close_issue, arguments: { number: 430 } }
  - { name: assign_issue, arguments: { number: 425, login: mkaur } }
