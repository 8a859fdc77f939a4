# Every key is described in docs/tasks.md.
toolchain: go # or rust, python, node or bun
difficulty: easy
tags: [example]
