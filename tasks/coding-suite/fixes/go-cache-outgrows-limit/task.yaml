toolchain: go
difficulty: 2
