-- +goose Up

CREATE TABLE sends (
    id           INTEGER PRIMARY KEY,
    destination  TEXT NOT NULL,
    key          TEXT NOT NULL,
    state        TEXT NOT NULL,
    version      INTEGER NOT NULL,
    due_at       INTEGER NOT NULL,
    metered      BOOLEAN NOT NULL, -- Its next attempt is paid from the retry budget.
    limit_at     INTEGER NOT NULL, -- When time alone changes it.
    expires_at   INTEGER NOT NULL,
    deadline_at  INTEGER NOT NULL,
    attempt      INTEGER NOT NULL,
    tries        INTEGER NOT NULL,
    started_at   INTEGER NOT NULL,
    report_by    INTEGER NOT NULL,
    scope        TEXT NOT NULL,
    doubt_at     INTEGER NOT NULL,
    doubt_scope  TEXT NOT NULL,
    unanswered   BOOLEAN NOT NULL,
    permit       BOOLEAN NOT NULL,
    refreshed    BOOLEAN NOT NULL,
    decision     TEXT NOT NULL,
    decided_by   TEXT NOT NULL,
    updated_at   INTEGER NOT NULL,
    notice       BOOLEAN NOT NULL, -- The service made it, so it causes no other.
    summary      TEXT NOT NULL,
    labels       TEXT NOT NULL, -- JSON, or empty
    link         TEXT NOT NULL,
    reason       TEXT NOT NULL,
    size         INTEGER NOT NULL
);
CREATE UNIQUE INDEX sends_by_key ON sends (key, destination);
CREATE INDEX sends_by_state ON sends (destination, state, id);
CREATE INDEX sends_due ON sends (destination, metered, due_at, id) WHERE state = 'queued';
CREATE INDEX sends_limited ON sends (destination, metered, limit_at, due_at) WHERE limit_at > 0;

CREATE TABLE payloads (
    send_id  INTEGER PRIMARY KEY REFERENCES sends ON DELETE CASCADE,
    digest   BLOB NOT NULL, -- of all that was handed over
    envelope BLOB NOT NULL, -- JSON: the payload but for its body
    body     BLOB NOT NULL
);

-- A narrow table, because a search reads all of it.
CREATE TABLE send_words (
    send_id INTEGER PRIMARY KEY REFERENCES sends ON DELETE CASCADE,
    words   TEXT NOT NULL -- the key, summary and labels, in lower case
);

-- An attempt is on its send's row while it runs, and here once it has ended.
CREATE TABLE attempts (
    send_id    INTEGER NOT NULL REFERENCES sends ON DELETE CASCADE,
    number     INTEGER NOT NULL,
    started_at INTEGER NOT NULL,
    ended_at   INTEGER NOT NULL,
    outcome    TEXT NOT NULL,
    status     INTEGER NOT NULL,
    detail     TEXT NOT NULL,
    trace      TEXT NOT NULL, -- JSON
    response   BLOB NOT NULL,
    PRIMARY KEY (send_id, number)
) WITHOUT ROWID;

CREATE TABLE send_events (
    send_id INTEGER NOT NULL REFERENCES sends ON DELETE CASCADE,
    id      INTEGER NOT NULL,
    at      INTEGER NOT NULL,
    last_at INTEGER NOT NULL,
    times   INTEGER NOT NULL,
    kind    TEXT NOT NULL,
    actor   TEXT NOT NULL,
    text    TEXT NOT NULL,
    proves  BOOLEAN NOT NULL,
    body    BLOB NOT NULL,
    PRIMARY KEY (send_id, id)
) WITHOUT ROWID;

-- The sum over lanes is the number of sends in a state.
CREATE TABLE send_counts (
    destination TEXT NOT NULL,
    state       TEXT NOT NULL,
    lane        INTEGER NOT NULL,
    n           INTEGER NOT NULL,
    PRIMARY KEY (destination, state, lane)
) WITHOUT ROWID;

CREATE TABLE lookups (
    send_id     INTEGER PRIMARY KEY REFERENCES sends ON DELETE CASCADE,
    destination TEXT NOT NULL,
    due_at      INTEGER NOT NULL,
    until_at    INTEGER NOT NULL,
    tries       INTEGER NOT NULL
);
CREATE INDEX lookups_due ON lookups (destination, due_at);

CREATE TABLE destinations (
    id   TEXT PRIMARY KEY,
    gate TEXT NOT NULL -- JSON: breaker, budget, rate and slow-down
) WITHOUT ROWID;

CREATE TABLE destination_activity (
    destination TEXT NOT NULL,
    minute_at   INTEGER NOT NULL,
    attempts    INTEGER NOT NULL,
    retries     INTEGER NOT NULL,
    failures    INTEGER NOT NULL,
    PRIMARY KEY (destination, minute_at)
) WITHOUT ROWID;
