# Untested: this file has not been run. See docs/deployment.md.
x-tagahead: &tagahead
  build: .
  init: true
  restart: unless-stopped
  environment:
    DATABASE_URL: postgresql://tagahead:${DATABASE_PASSWORD:?choose one}@postgres/tagahead
    REDIS_URL: redis://redis
    TAGAHEAD_HOSTS: ${TAGAHEAD_HOSTS:-}
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_started }

services:
  web:
    <<: *tagahead
    command: tagahead serve --host 0.0.0.0 --workers 0
    ports: ["127.0.0.1:8240:8240"]
  worker:
    <<: *tagahead
    command: tagahead worker
    volumes: ["models:/data"]
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: tagahead
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: pg_isready -h 127.0.0.1 -U tagahead
      interval: 2s
  redis:
    image: valkey/valkey:8
    restart: unless-stopped
    command: valkey-server --save ""

volumes:
  database:
  models:
