toolchain: rust
difficulty: 2
