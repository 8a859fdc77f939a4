format: native
prompt: |-
  Search the folder src\legacy for this regular expression, exactly as I give it:

  "path":\s*"C:\\temp\\\w+\.log"
tools:
  - name: search_code
    description: >-
      Find the lines that match a regular expression, in all of the text files in a folder and in the folders
      under it. Each match comes back with the name of its file and the number of its line. Binary files, and
      files that version control is told to ignore, are passed over.
    parameters:
      type: object
      required: [pattern, folder]
      properties:
        pattern: { type: string, description: "The regular expression, with no slashes or other delimiters added around it." }
        folder: { type: string, description: "Where to search, as a Windows path from the root of the project, with backslashes." }
        ignore_case: { type: boolean, default: false, description: Whether capital and small letters count as the same. }
  - name: find_files
    description: >-
      List the files whose names match a glob, in a folder and in the folders under it. It looks at names
      alone and never opens a file, so it is quick even in a very large project. The newest files come first.
    parameters:
      type: object
      required: [glob, folder]
      properties:
        glob: { type: string, description: A file name in which a star stands for any run of characters. }
        folder: { type: string, description: "Where to search, as a Windows path from the root of the project, with backslashes." }
expect:
  - name: search_code
    arguments:
      pattern: '"path":\s*"C:\\temp\\\w+\.log"'
      folder: 'src\legacy'
