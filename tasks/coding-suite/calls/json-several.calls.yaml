format: json
prompt: >-
  Add version 3.20 of the package tabulate to the project. Add version 8.0 of mockery too, but for
  development only. We no longer use leftpad or oldhttp, so remove them.
tools:
  - name: add_dependency
    description: Add one package to the project's manifest.
    parameters:
      type: object
      required: [package, version]
      properties:
        package: { type: string }
        version: { type: string, description: "The exact version, with no prefix." }
        development: { type: boolean, default: false }
  - name: remove_dependency
    description: Take one package out of the project's manifest.
    parameters:
      type: object
      required: [package]
      properties:
        package: { type: string }
expect:
  - { name: add_dependency, arguments: { package: tabulate, version: "3.20" } }
  - { name: add_dependency, arguments: { package: mockery, version: "8.0", development: true } }
  - { name: remove_dependency, arguments: { package: leftpad } }
  - { name: remove_dependency, arguments: { package: oldhttp } }
