toolchain: python
base: ../../codebases/stockroom
tags:
  - inverted
