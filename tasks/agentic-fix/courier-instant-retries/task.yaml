toolchain: go
base: ../../codebases/courier
difficulty: easy
tags: [configuration, units]
