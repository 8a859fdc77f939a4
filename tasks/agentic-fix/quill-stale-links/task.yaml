toolchain: bun
base: ../../codebases/quill
difficulty: hard
tags: [caching, invalidation]
