toolchain: bun
base: ../../codebases/quill
difficulty: easy
tags: [sorting]
