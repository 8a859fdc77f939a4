toolchain: python
base: ../../codebases/stockroom
difficulty: hard
tags: [hash, equality, invariants]
