-- +goose Up

CREATE TABLE probes (
    id              TEXT PRIMARY KEY,
    fingerprint     TEXT NOT NULL,
    state           TEXT NOT NULL,
    since_at        INTEGER NOT NULL,
    next_at         INTEGER NOT NULL,
    paused          BOOLEAN NOT NULL,
    passes          INTEGER NOT NULL, -- in a row, as are the next two
    failures        INTEGER NOT NULL,
    setbacks        INTEGER NOT NULL, -- checks that were throttled or whose credentials were rejected
    refused         BOOLEAN NOT NULL,
    passed_at       INTEGER NOT NULL,
    failing_since   INTEGER NOT NULL,
    recovered_at    INTEGER NOT NULL,
    count_from      INTEGER NOT NULL, -- a heartbeat's clock
    started_at      INTEGER NOT NULL,
    cert_subject    TEXT NOT NULL,
    cert_expires_at INTEGER NOT NULL,
    latest          TEXT NOT NULL,    -- JSON: the last check
    strip           BLOB NOT NULL,    -- the last checks, a few bytes each
    kept            INTEGER NOT NULL, -- how many checks have gone to probe_checks
    hour_at         INTEGER NOT NULL, -- this and the rest: the row of probe_hours that is being counted
    hour_checks     INTEGER NOT NULL,
    hour_failed     INTEGER NOT NULL,
    hour_shaky      INTEGER NOT NULL,
    hour_latency_us INTEGER NOT NULL
);
CREATE INDEX probes_by_state ON probes (state, id);

CREATE TABLE probe_hours (
    probe_id   TEXT NOT NULL REFERENCES probes ON DELETE CASCADE,
    at         INTEGER NOT NULL,
    checks     INTEGER NOT NULL,
    failed     INTEGER NOT NULL,
    shaky      INTEGER NOT NULL,
    latency_us INTEGER NOT NULL, -- the sum, over the checks that did not fail
    PRIMARY KEY (probe_id, at)
) WITHOUT ROWID;

-- A ring of the checks that were more than one more pass.
CREATE TABLE probe_checks (
    probe_id TEXT NOT NULL REFERENCES probes ON DELETE CASCADE,
    slot     INTEGER NOT NULL,
    at       INTEGER NOT NULL,
    detail   TEXT NOT NULL, -- JSON
    PRIMARY KEY (probe_id, slot)
);

-- Pings and requests for a check, on their way from any replica to the scheduler.
CREATE TABLE probe_signals (
    id       INTEGER PRIMARY KEY,
    probe_id TEXT NOT NULL,
    kind     TEXT NOT NULL,
    at       INTEGER NOT NULL,
    text     TEXT NOT NULL
);
