# Put DTZ_PUBLIC_URL and POSTGRES_PASSWORD in deploy/.env, then: docker compose -f deploy/compose.yaml up -d
# Keep the password to letters and digits. Any other setting of docs/running.md can go in that file too.
# The two web processes listen on the host's loopback, for the nginx of nginx.conf.
name: dtz

x-dtz: &dtz
  image: localhost/dtz
  pull_policy: build
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  restart: unless-stopped
  init: true
  env_file: .env
  environment:
    DTZ_PUBLIC_URL: ${DTZ_PUBLIC_URL:?set it in deploy/.env}
    DATABASE_URL: postgres://dtz:${POSTGRES_PASSWORD:?set it in deploy/.env}@postgres/dtz
    REDIS_URL: redis://redis:6379/0
    # The host's nginx reaches the containers from this network's gateway.
    DTZ_TRUSTED_PROXIES: 172.29.87.1
  volumes:
    - data:/data
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_started

services:
  web1:
    <<: *dtz
    ports: ["127.0.0.1:8001:8000"]
  web2:
    <<: *dtz
    ports: ["127.0.0.1:8002:8000"]
  worker:
    <<: *dtz
    command: [worker]
    deploy:
      replicas: 2
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: dtz
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, dtz]
      interval: 2s
      retries: 30
  redis:
    image: redis:7
    restart: unless-stopped
    # Nothing in Redis needs to survive: whatever is due is found again in PostgreSQL.
    command: [redis-server, --save, "", --appendonly, "no"]

networks:
  default:
    ipam:
      config:
        - subnet: 172.29.87.0/24

volumes:
  data:
  postgres:
