# A cluster on one machine. docs/operations/compose.md says how to start, back up, restore and upgrade it.
name: bezzel

x-bezzel: &bezzel
  build: .
  pull_policy: build # otherwise `up` would keep running the release that it first built
  init: true
  environment:
    BEZZEL_DATABASE_URL: postgresql://bezzel@postgres:5432/bezzel
    # PostgreSQL's password is not in the URL, where @ and % would need escaping.
    PGPASSWORD: &password ${POSTGRES_PASSWORD:?set it in .env, as docs/operations/compose.md shows}
    BEZZEL_BROKER_URL: redis://redis:6379/0
    BEZZEL_CACHE_DIR: /var/cache/bezzel
    # The other settings have no value here, so each comes from the shell or from .env, if it is set there.
    BEZZEL_API_PROCESSES:
    BEZZEL_COMPLETION_TIMEOUT_SECONDS:
    BEZZEL_CONCURRENCY:
    BEZZEL_CORS_ORIGINS:
    BEZZEL_DATABASE_TIMEOUT_SECONDS:
    BEZZEL_DELETE_GRACE_SECONDS:
    BEZZEL_EVENT_KEEP_SECONDS:
    BEZZEL_KEEP_SECONDS:
    BEZZEL_LEASE_SECONDS:
    BEZZEL_LOG_LEVEL:
    BEZZEL_MAX_BATCH_JOBS:
    BEZZEL_MAX_BATCH_PLANNING_SECONDS:
    BEZZEL_MAX_BODY_BYTES:
    BEZZEL_MAX_BODY_LISTS:
    BEZZEL_MAX_CHECK_CELLS:
    BEZZEL_MAX_CHECK_NOTES:
    BEZZEL_MAX_COMPLETION_N:
    BEZZEL_MAX_COSTLY_REQUESTS:
    BEZZEL_MAX_COSTLY_REQUESTS_PER_KEY:
    BEZZEL_MAX_CUBE_SQUARES:
    BEZZEL_MAX_DYNAMIC_BYTES:
    BEZZEL_MAX_PAUSED_BYTES:
    BEZZEL_MAX_FREE_ROWS:
    BEZZEL_MAX_GENETIC_N:
    BEZZEL_MAX_GRADE_ITEMS:
    BEZZEL_MAX_JOB_BYTES:
    BEZZEL_MAX_JOB_CPU_SECONDS:
    BEZZEL_MAX_LATIN_N:
    BEZZEL_MAX_MONTE_CARLO_N:
    BEZZEL_MAX_OPEN_REQUESTS:
    BEZZEL_MAX_OPEN_REQUESTS_PER_KEY:
    BEZZEL_MAX_PAGE_NUMBERS:
    BEZZEL_MAX_PNG_SIDE:
    BEZZEL_MAX_PROFILE_SIDE:
    BEZZEL_MAX_PROFILE_SQUARES:
    BEZZEL_MAX_QS1_N:
    BEZZEL_MAX_SEARCH_N:
    BEZZEL_MAX_SHARD_FAILURES:
    BEZZEL_MAX_SOLVE_N:
    BEZZEL_MAX_SPOOL_BYTES:
    BEZZEL_MAX_STORED_BYTES:
    BEZZEL_MAX_SVG_SIDE:
    BEZZEL_MAX_TEXTBOOK_ROWS:
    BEZZEL_MAX_TILING_SQUARES:
    BEZZEL_MAX_TRANSFER_BYTES:
    BEZZEL_MAX_TRANSFER_BYTES_PER_KEY:
    BEZZEL_MAX_UNFINISHED_JOBS:
    BEZZEL_PROXIES:
    BEZZEL_WARM_UP:
    BEZZEL_WEBHOOK_HOSTS:
    SCRIPT_NAME:
  volumes:
    - kernels:/var/cache/bezzel

x-role: &role
  restart: unless-stopped
  stop_grace_period: 15s
  depends_on:
    migrate:
      condition: service_completed_successfully
    redis:
      condition: service_healthy

services:
  postgres:
    image: postgres:17
    # docs/operations/database-connections.md says how many are needed.
    command: [postgres, -c, "max_connections=${POSTGRES_MAX_CONNECTIONS:-400}"]
    restart: unless-stopped
    environment:
      POSTGRES_USER: bezzel
      POSTGRES_PASSWORD: *password
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, bezzel]
      interval: 2s
      retries: 30

  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""] # it holds only hints
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 2s
      retries: 30

  migrate:
    <<: *bezzel
    command: [bezzel, migrate]
    depends_on:
      postgres:
        condition: service_healthy

  api:
    <<: [*bezzel, *role]
    command: [bezzel, api, --host, 0.0.0.0, --port, "8000"]
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - |
          import os, urllib.request
          prefix = os.environ.get("SCRIPT_NAME", "").rstrip("/")
          urllib.request.urlopen(f"http://127.0.0.1:8000{prefix}/readyz")
      interval: 10s
      start_period: 5m # the first start compiles the kernels

  worker:
    <<: [*bezzel, *role]
    command: [bezzel, worker]
    healthcheck:
      test: [CMD-SHELL, "grep -qs bezzel-main /proc/[0-9]*/comm"]
      interval: 10s
      start_period: 5m

volumes:
  database:
  kernels:
