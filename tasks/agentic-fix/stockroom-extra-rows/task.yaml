toolchain: python
base: ../../codebases/stockroom
difficulty: medium
tags: [closures, late-binding]
