toolchain: go
base: ../../codebases/catalog
difficulty: medium
tags: [aliasing, slices]
