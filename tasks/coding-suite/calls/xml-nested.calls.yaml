format: xml
prompt: >-
  From the orders table, get the id and total columns, in that order, of the rows whose postcode is 02134
  and whose total is above 99.5, with the filters in that order too. I want the 20 largest totals, largest first.
tools:
  - name: query_table
    description: Read rows from a table. A row must meet all the filters.
    parameters:
      type: object
      required: [table, columns]
      properties:
        table: { type: string }
        columns: { type: array, items: { type: string } }
        filters:
          type: array
          default: []
          items:
            type: object
            required: [column, operator, value]
            properties:
              column: { type: string }
              operator: { type: string, enum: [eq, ne, lt, gt] }
              value: { type: [string, number], description: "A number for an amount, and a string for text, postcodes included." }
        order_by:
          type: object
          required: [column]
          properties:
            column: { type: string }
            descending: { type: boolean, default: false }
        limit: { type: integer, default: 100 }
        distinct: { type: boolean, default: false }
expect:
  - name: query_table
    arguments:
      table: orders
      columns: [id, total]
      filters:
        - { column: postcode, operator: eq, value: "02134" }
        - { column: total, operator: gt, value: 99.5 }
      order_by: { column: total, descending: true }
      limit: 20
