# UNTESTED: this has never been built.
# Build from the repository's root: docker build -f deploy/Dockerfile -t dtz .
FROM python:3.12-slim AS build
RUN pip install --no-cache-dir uv==0.13.15
WORKDIR /source
COPY . .
RUN UV_PROJECT_ENVIRONMENT=/opt/dtz uv sync --frozen --no-dev --no-editable --compile-bytecode

FROM python:3.12-slim
RUN useradd --system dtz && install -d -o dtz /data
COPY --from=build /opt/dtz /opt/dtz
ENV PATH=/opt/dtz/bin:$PATH DTZ_DATA_DIR=/data PYTHONUNBUFFERED=1
USER dtz
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["dtz"]
CMD ["web", "--host", "0.0.0.0"]
