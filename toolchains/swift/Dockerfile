FROM debian:trixie-slim
RUN apt-get update \
 && apt-get install -y --no-install-recommends swiftlang swiftlang-dev git ca-certificates curl procps \
 && rm -rf /var/lib/apt/lists/*
# Linking needs the C and C++ libraries, on which swiftlang does not depend.
RUN apt-get update \
 && apt-get install -y --no-install-recommends libc6-dev libstdc++-14-dev \
 && rm -rf /var/lib/apt/lists/*
