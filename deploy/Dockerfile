# Build from the repository's root: docker build -f deploy/Dockerfile -t dtz .
# In mainland China, add: --build-arg PIP_INDEX_URL=https://mirrors.aliyun.com/pypi/simple/
ARG BASE=docker.io/library/debian:12-slim

FROM $BASE AS python
RUN apt-get update && apt-get install --yes --no-install-recommends ca-certificates python3 \
    && rm -r /var/lib/apt/lists/*

FROM python AS build
ARG PIP_INDEX_URL=""
WORKDIR /source
COPY . .
RUN UV_PROJECT_ENVIRONMENT=/opt/dtz UV_LINK_MODE=copy UV_NO_DEV=1 scripts/install --no-editable --compile-bytecode

FROM python
RUN useradd --system dtz && install -d -o dtz -m 700 /data
COPY --from=build /opt/dtz /opt/dtz
ENV PATH=/opt/dtz/bin:/usr/sbin:/usr/bin DTZ_DATA_DIR=/data PYTHONUNBUFFERED=1
USER dtz
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["dtz"]
CMD ["web", "--host", "0.0.0.0"]
