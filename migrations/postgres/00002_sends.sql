-- +goose Up

CREATE TABLE sends (
    id           BIGINT PRIMARY KEY,
    destination  TEXT NOT NULL,
    key          TEXT NOT NULL,
    state        TEXT NOT NULL,
    version      BIGINT NOT NULL,
    due_at       BIGINT NOT NULL,
    metered      BOOLEAN NOT NULL, -- Its next attempt is paid from the retry budget.
    limit_at     BIGINT NOT NULL, -- When time alone changes it.
    expires_at   BIGINT NOT NULL,
    deadline_at  BIGINT NOT NULL,
    attempt      BIGINT NOT NULL,
    tries        BIGINT NOT NULL,
    started_at   BIGINT NOT NULL,
    report_by    BIGINT NOT NULL,
    scope        TEXT NOT NULL,
    doubt_at     BIGINT NOT NULL,
    doubt_scope  TEXT NOT NULL,
    unanswered   BOOLEAN NOT NULL,
    permit       BOOLEAN NOT NULL,
    refreshed    BOOLEAN NOT NULL,
    decision     TEXT NOT NULL,
    decided_by   TEXT NOT NULL,
    updated_at   BIGINT NOT NULL,
    notice       BOOLEAN NOT NULL, -- The service made it, so it causes no other.
    summary      TEXT NOT NULL,
    labels       TEXT NOT NULL, -- JSON, or empty
    link         TEXT NOT NULL,
    reason       TEXT NOT NULL,
    size         BIGINT NOT NULL
);
CREATE UNIQUE INDEX sends_by_key ON sends (key, destination);
CREATE INDEX sends_by_state ON sends (destination, state, id);
CREATE INDEX sends_due ON sends (destination, metered, due_at, id) WHERE state = 'queued';
CREATE INDEX sends_limited ON sends (destination, metered, limit_at, due_at) WHERE limit_at > 0;

CREATE TABLE payloads (
    send_id  BIGINT PRIMARY KEY REFERENCES sends ON DELETE CASCADE,
    digest   BYTEA NOT NULL, -- of all that was handed over
    envelope BYTEA NOT NULL, -- JSON: the payload but for its body
    body     BYTEA NOT NULL
);

-- A narrow table, because a search reads all of it.
CREATE TABLE send_words (
    send_id BIGINT PRIMARY KEY REFERENCES sends ON DELETE CASCADE,
    words   TEXT NOT NULL -- the key, summary and labels, in lower case
);

-- An attempt is on its send's row while it runs, and here once it has ended.
CREATE TABLE attempts (
    send_id    BIGINT NOT NULL REFERENCES sends ON DELETE CASCADE,
    number     BIGINT NOT NULL,
    started_at BIGINT NOT NULL,
    ended_at   BIGINT NOT NULL,
    outcome    TEXT NOT NULL,
    status     BIGINT NOT NULL,
    detail     TEXT NOT NULL,
    trace      TEXT NOT NULL, -- JSON
    response   BYTEA NOT NULL,
    PRIMARY KEY (send_id, number)
);

CREATE TABLE send_events (
    send_id BIGINT NOT NULL REFERENCES sends ON DELETE CASCADE,
    id      BIGINT NOT NULL,
    at      BIGINT NOT NULL,
    last_at BIGINT NOT NULL,
    times   BIGINT NOT NULL,
    kind    TEXT NOT NULL,
    actor   TEXT NOT NULL,
    text    TEXT NOT NULL,
    proves  BOOLEAN NOT NULL,
    body    BYTEA NOT NULL,
    PRIMARY KEY (send_id, id)
);

-- The sum over lanes is the number of sends in a state.
CREATE TABLE send_counts (
    destination TEXT NOT NULL,
    state       TEXT NOT NULL,
    lane        BIGINT NOT NULL,
    n           BIGINT NOT NULL,
    PRIMARY KEY (destination, state, lane)
);

CREATE TABLE lookups (
    send_id     BIGINT PRIMARY KEY REFERENCES sends ON DELETE CASCADE,
    destination TEXT NOT NULL,
    due_at      BIGINT NOT NULL,
    until_at    BIGINT NOT NULL,
    tries       BIGINT NOT NULL
);
CREATE INDEX lookups_due ON lookups (destination, due_at);

CREATE TABLE destinations (
    id   TEXT PRIMARY KEY,
    gate TEXT NOT NULL -- JSON: breaker, budget, rate and slow-down
);

CREATE TABLE destination_activity (
    destination TEXT NOT NULL,
    minute_at   BIGINT NOT NULL,
    attempts    BIGINT NOT NULL,
    retries     BIGINT NOT NULL,
    failures    BIGINT NOT NULL,
    PRIMARY KEY (destination, minute_at)
);
