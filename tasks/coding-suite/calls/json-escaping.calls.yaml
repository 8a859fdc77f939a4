format: json
prompt: |-
  Save these two lines as a snippet named greet, exactly as they are, with no line break after the last:

  printf("Grüße, \"%s\"!\n", name);
  puts("{\"dir\": \"C:\\new\"}");
tools:
  - name: save_snippet
    description: Store a piece of code under a name.
    parameters:
      type: object
      required: [name, code]
      properties:
        name: { type: string }
        code: { type: string }
        overwrite: { type: boolean, default: false }
  - name: run_snippet
    description: Compile and run a stored piece of code.
    parameters:
      type: object
      required: [name]
      properties:
        name: { type: string }
expect:
  - name: save_snippet
    arguments:
      name: greet
      code: |-
        printf("Grüße, \"%s\"!\n", name);
        puts("{\"dir\": \"C:\\new\"}");
