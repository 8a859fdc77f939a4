toolchain: python
base: ../../codebases/stockroom
difficulty: easy
tags: [mutable-default]
