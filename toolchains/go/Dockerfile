FROM debian:trixie-slim
# gcc is for the race detector.
RUN apt-get update \
 && apt-get install -y --no-install-recommends golang-go gcc libc6-dev ca-certificates curl procps \
 && rm -rf /var/lib/apt/lists/*
