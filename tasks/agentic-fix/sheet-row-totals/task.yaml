toolchain: rust
base: ../../codebases/sheet
difficulty: hard
tags: [ordering, ranges, two-sites]
