toolchain: bun
difficulty: 1
