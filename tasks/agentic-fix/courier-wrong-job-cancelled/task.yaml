toolchain: go
base: ../../codebases/courier
difficulty: hard
tags: [heap, ordering]
