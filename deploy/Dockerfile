# From the repository's root: docker build -f deploy/Dockerfile -t gloamrun .
FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
# For --version: --build-arg GLOAMRUN_COMMIT=$(git rev-parse --short HEAD)
ARG GLOAMRUN_COMMIT
RUN cargo build --locked --profile optimized -p gloamrun --no-default-features

FROM debian:bookworm-slim
# The roots are for TLS to PostgreSQL and to a language model.
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 7733 --user-group gloamrun \
    && install -d -o gloamrun -g gloamrun -m 700 /var/lib/gloamrun
COPY --from=build /source/target/optimized/gloamrun /usr/local/bin/gloamrun
USER 7733:7733
ENV GLOAMRUN_DATA_DIR=/var/lib/gloamrun
VOLUME /var/lib/gloamrun
EXPOSE 7733/udp
ENTRYPOINT ["gloamrun"]
CMD ["serve"]
