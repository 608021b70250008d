# modproof with one game, for a CI that takes an image, or to keep both off your system:
#   podman build --build-arg GAME=luanti -t modproof .
#   podman run --rm -v "$PWD:/mod" modproof run
ARG DEBIAN=13

FROM debian:${DEBIAN} AS build
COPY . /source
RUN /source/scripts/install-for-ci /opt/modproof /cache

FROM debian:${DEBIAN}
ARG GAME=luanti
RUN --mount=from=build,source=/source,target=/source --mount=from=build,source=/cache,target=/cache \
    /source/scripts/install-for-ci /usr/local /cache \
    && modproof game packages --game "$GAME" >/tmp/packages \
    && DEBIAN_FRONTEND=noninteractive xargs -a /tmp/packages apt-get install -y --no-install-recommends git curl ca-certificates \
    && rm -rf /tmp/packages /var/lib/apt/lists/*
WORKDIR /mod
ENTRYPOINT ["modproof"]
