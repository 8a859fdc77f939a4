toolchain: bun
base: ../../codebases/quill
difficulty: medium
tags: [regex, shared-state]
