format: xml
prompt: >-
  I am about to change the signature of parseConfig, which is declared in src/config.ts. Show me every place
  that uses that function. Comments, and other things that happen to have the same name, are of no use to me.
tools:
  - name: go_to_definition
    description: Show where a symbol is declared.
    parameters: &symbol
      type: object
      required: [file, symbol]
      properties:
        file: { type: string, description: A file in which the symbol appears. }
        symbol: { type: string }
  - name: search_text
    description: List every line in the project that holds this text.
    parameters:
      type: object
      required: [text]
      properties:
        text: { type: string }
  - name: outgoing_calls
    description: List the functions that a function calls.
    parameters: *symbol
  - name: find_references
    description: List the places where the compiler resolves a name to this symbol.
    parameters: *symbol
expect:
  - { name: find_references, arguments: { file: src/config.ts, symbol: parseConfig } }
