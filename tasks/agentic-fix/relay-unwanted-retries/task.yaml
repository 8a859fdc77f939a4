toolchain: node
base: ../../codebases/relay
difficulty: easy
tags: [defaults]
