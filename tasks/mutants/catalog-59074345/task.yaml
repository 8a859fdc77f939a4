toolchain: go
base: ../../codebases/catalog
tags:
  - wrong-operator
