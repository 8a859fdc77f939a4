toolchain: go
base: ../../codebases/rota
difficulty: easy
tags: [parsing]
