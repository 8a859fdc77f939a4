toolchain: node
base: ../../codebases/relay
difficulty: hard
tags: [mutation-during-iteration]
