toolchain: python
base: ../../codebases/stockroom
tags:
  - wrong-operator
