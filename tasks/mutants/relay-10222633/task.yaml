toolchain: node
base: ../../codebases/relay
tags:
  - inverted
