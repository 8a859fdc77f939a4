toolchain: rust
difficulty: 1
