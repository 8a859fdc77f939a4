format: xml
prompt: |-
  Insert these three lines into views/cart.html after line 14, exactly as they are, with no line break after the last:

  <p v-if="count < 3 && !busy">
    Fish &amp; chips: "two\none"
  </p>
tools:
  - name: insert_text
    description: Insert text into a file, starting on a new line.
    parameters:
      type: object
      required: [path, after_line, text]
      properties:
        path: { type: string }
        after_line: { type: integer }
        text: { type: string }
  - name: write_file
    description: Replace the whole of a file.
    parameters:
      type: object
      required: [path, content]
      properties:
        path: { type: string }
        content: { type: string }
expect:
  - name: insert_text
    arguments:
      path: views/cart.html
      after_line: 14
      text: |-
        <p v-if="count < 3 && !busy">
          Fish &amp; chips: "two\none"
        </p>
