toolchain: rust
base: ../../codebases/sheet
difficulty: medium
tags: [precedence, round-trip]
