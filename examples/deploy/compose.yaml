# Put the platforms' tokens and POSTGRES_PASSWORD (letters and digits) in a file named .env beside this one.
name: reprise

x-reprise: &reprise
  build: { context: ../.., dockerfile: examples/deploy/Dockerfile }
  env_file: .env
  environment:
    DATABASE_URL: postgres://reprise:${POSTGRES_PASSWORD:?set it in .env}@postgres/reprise
    REDIS_URL: redis://redis
    # It is in .env too, and shell steps would inherit it.
    POSTGRES_PASSWORD: ""
  # Workflows, hooks and standing orders: every process needs the same.
  volumes: ["home:/data"]
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_started }
  # Reaps what shell steps leave behind.
  init: true
  restart: unless-stopped
  stop_grace_period: 45s

services:
  gateway:
    <<: *reprise
    ports: ["127.0.0.1:7377:7377"]
    healthcheck:
      test: ["CMD", "curl", "-fsS", "http://127.0.0.1:7377/healthz"]

  worker:
    <<: *reprise
    command: ["worker"]
    deploy: { replicas: 2 }

  postgres:
    image: postgres:15
    environment:
      POSTGRES_USER: reprise
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: ["CMD", "pg_isready", "-h", "127.0.0.1", "-U", "reprise"]
      interval: 2s
      retries: 30
    restart: unless-stopped

  # It only carries wake-ups, so it keeps nothing.
  redis:
    image: redis:7
    command: ["redis-server", "--save", ""]
    restart: unless-stopped

volumes:
  home:
  postgres:
