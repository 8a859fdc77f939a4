toolchain: go
base: ../../codebases/rota
difficulty: medium
tags: [aliasing, slices]
