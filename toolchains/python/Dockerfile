FROM debian:trixie-slim
# The bundled toolchains share these layers. The language is installed on top, from `runtimes` in toolchain.ts.
RUN apt-get update \
 && apt-get install -y --no-install-recommends ca-certificates curl procps tzdata \
 && rm -rf /var/lib/apt/lists/*
