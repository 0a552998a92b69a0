# For those with a container engine. scripts/build-image makes the same image without one.
FROM docker.io/library/rust:1.95 AS build
WORKDIR /src
COPY . .
RUN cp "$(scripts/build-static)" /mirrorgate

FROM scratch
COPY --from=build /mirrorgate /mirrorgate
USER 65532:65532
ENTRYPOINT ["/mirrorgate"]
