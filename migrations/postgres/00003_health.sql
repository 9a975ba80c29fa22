-- +goose Up

CREATE TABLE probes (
    id              TEXT PRIMARY KEY,
    fingerprint     TEXT NOT NULL,
    state           TEXT NOT NULL,
    since_at        BIGINT NOT NULL,
    next_at         BIGINT NOT NULL,
    paused          BOOLEAN NOT NULL,
    passes          BIGINT NOT NULL, -- in a row, as are the next two
    failures        BIGINT NOT NULL,
    setbacks        BIGINT NOT NULL, -- checks that were throttled or whose credentials were rejected
    refused         BOOLEAN NOT NULL,
    passed_at       BIGINT NOT NULL,
    failing_since   BIGINT NOT NULL,
    recovered_at    BIGINT NOT NULL,
    count_from      BIGINT NOT NULL, -- a heartbeat's clock
    started_at      BIGINT NOT NULL,
    cert_subject    TEXT NOT NULL,
    cert_expires_at BIGINT NOT NULL,
    latest          TEXT NOT NULL,    -- JSON: the last check
    strip           BYTEA NOT NULL,    -- the last checks, a few bytes each
    kept            BIGINT NOT NULL, -- how many checks have gone to probe_checks
    hour_at         BIGINT NOT NULL, -- this and the rest: the row of probe_hours that is being counted
    hour_checks     BIGINT NOT NULL,
    hour_failed     BIGINT NOT NULL,
    hour_shaky      BIGINT NOT NULL,
    hour_latency_us BIGINT NOT NULL
);
CREATE INDEX probes_by_state ON probes (state, id);

CREATE TABLE probe_hours (
    probe_id   TEXT NOT NULL REFERENCES probes ON DELETE CASCADE,
    at         BIGINT NOT NULL,
    checks     BIGINT NOT NULL,
    failed     BIGINT NOT NULL,
    shaky      BIGINT NOT NULL,
    latency_us BIGINT NOT NULL, -- the sum, over the checks that did not fail
    PRIMARY KEY (probe_id, at)
);

-- A ring of the checks that were more than one more pass.
CREATE TABLE probe_checks (
    probe_id TEXT NOT NULL REFERENCES probes ON DELETE CASCADE,
    slot     BIGINT NOT NULL,
    at       BIGINT NOT NULL,
    detail   TEXT NOT NULL, -- JSON
    PRIMARY KEY (probe_id, slot)
);

-- Pings and requests for a check, on their way from any replica to the scheduler.
CREATE TABLE probe_signals (
    id       BIGINT PRIMARY KEY,
    probe_id TEXT NOT NULL,
    kind     TEXT NOT NULL,
    at       BIGINT NOT NULL,
    text     TEXT NOT NULL
);
