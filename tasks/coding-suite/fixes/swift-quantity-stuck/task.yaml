toolchain: swift
difficulty: 1
