toolchain: rust
base: ../../codebases/sheet
difficulty: medium
tags: [dependency-graph, stale-state]
