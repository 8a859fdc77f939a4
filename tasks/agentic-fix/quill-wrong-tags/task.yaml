toolchain: bun
base: ../../codebases/quill
difficulty: medium
tags: [aliasing, shallow-copy]
