# Countersign on Postgres. It needs countersign.yaml and .env beside it; see docs/operations.md.
services:
  countersign:
    build: .
    env_file: .env
    environment:
      DATABASE_URL: postgres://countersign:${POSTGRES_PASSWORD}@postgres:5432/countersign
      COUNTERSIGN_SECRET: ${COUNTERSIGN_SECRET:?add it to .env, from openssl rand -hex 32}
    volumes:
      - type: bind
        source: ./countersign.yaml
        target: /data/countersign.yaml
        read_only: true
    ports: ["127.0.0.1:7878:7878"]
    depends_on:
      postgres: { condition: service_healthy }
    restart: unless-stopped
    stop_grace_period: 30s

  postgres:
    image: postgres:17-bookworm
    environment:
      POSTGRES_USER: countersign
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?add it to .env, from openssl rand -hex 16}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP: during its first start the image runs a temporary server on the socket alone.
      test: ["CMD", "pg_isready", "--host=127.0.0.1", "--username=countersign"]
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  postgres:
