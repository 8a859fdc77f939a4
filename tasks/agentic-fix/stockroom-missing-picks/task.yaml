toolchain: python
base: ../../codebases/stockroom
difficulty: medium
tags: [iterators]
