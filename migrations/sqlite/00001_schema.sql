-- +goose Up

-- Times are milliseconds since 1970, and 0 where there is none.

CREATE TABLE meta (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE replicas (
    id         INTEGER PRIMARY KEY,
    wants      TEXT NOT NULL, -- JSON: the leases that it would hold
    expires_at INTEGER NOT NULL
);

CREATE TABLE leases (
    name   TEXT PRIMARY KEY,
    holder INTEGER NOT NULL, -- a replica, or 0
    epoch  INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TABLE audit (
    seq     INTEGER PRIMARY KEY,
    at      INTEGER NOT NULL,
    actor   TEXT NOT NULL,
    action  TEXT NOT NULL,
    subject TEXT NOT NULL,
    detail  TEXT NOT NULL, -- JSON: names to text
    hash    TEXT NOT NULL
);
CREATE INDEX audit_by_action ON audit (action, seq);
CREATE INDEX audit_by_actor ON audit (actor, seq);
CREATE INDEX audit_by_actor_and_action ON audit (actor, action, seq);
CREATE INDEX audit_by_subject ON audit (subject, seq);
CREATE INDEX audit_by_time ON audit (at, seq);

-- +goose StatementBegin
CREATE TRIGGER audit_no_update BEFORE UPDATE ON audit
BEGIN SELECT RAISE(ABORT, 'the audit trail is append-only'); END;
-- +goose StatementEnd
-- +goose StatementBegin
CREATE TRIGGER audit_no_delete BEFORE DELETE ON audit
BEGIN SELECT RAISE(ABORT, 'the audit trail is append-only'); END;
-- +goose StatementEnd
-- INSERT OR REPLACE passes the two triggers above.
-- +goose StatementBegin
CREATE TRIGGER audit_only_append BEFORE INSERT ON audit
WHEN NEW.seq <> COALESCE((SELECT MAX(seq) FROM audit), 0) + 1
BEGIN SELECT RAISE(ABORT, 'the audit trail is append-only'); END;
-- +goose StatementEnd

CREATE TABLE entries (
    id            INTEGER PRIMARY KEY,
    cause         TEXT NOT NULL,
    kind          TEXT NOT NULL,
    source        TEXT NOT NULL,
    severity      TEXT NOT NULL,
    state         TEXT NOT NULL,
    title         TEXT NOT NULL,
    detail        TEXT NOT NULL,
    doing         TEXT NOT NULL,
    advice        TEXT NOT NULL,
    runbook       TEXT NOT NULL,
    link          TEXT NOT NULL,
    dismissible   BOOLEAN NOT NULL,
    tally         INTEGER NOT NULL,
    send_id       INTEGER NOT NULL,
    caused_by     INTEGER NOT NULL,
    quiet_until   INTEGER NOT NULL,
    stale_at      INTEGER NOT NULL,
    opened_at     INTEGER NOT NULL,
    recurrences   INTEGER NOT NULL DEFAULT 0,
    taken_by      TEXT NOT NULL DEFAULT '',
    taken_at      INTEGER NOT NULL DEFAULT 0,
    snoozed_until INTEGER NOT NULL DEFAULT 0,
    closed_at     INTEGER NOT NULL DEFAULT 0,
    closed_by     TEXT NOT NULL DEFAULT ''
);
CREATE UNIQUE INDEX entries_one_open ON entries (cause) WHERE state = 'open';
CREATE INDEX entries_by_cause ON entries (cause, closed_at);
CREATE INDEX entries_by_state ON entries (state, id);
CREATE INDEX entries_by_staleness ON entries (stale_at) WHERE stale_at > 0;
CREATE INDEX entries_by_parent ON entries (caused_by) WHERE caused_by > 0;
-- Open entries are counted, grouped and sorted from this index alone, for the inbox and for alerts.
CREATE INDEX entries_inbox ON entries (state, caused_by, kind, source, severity, opened_at, id,
    snoozed_until, send_id, dismissible, taken_by, quiet_until, recurrences) WHERE state = 'open';
CREATE INDEX entries_snoozed ON entries (state, caused_by, kind, source, severity, opened_at, id,
    snoozed_until, taken_by) WHERE state = 'open' AND snoozed_until > 0;
CREATE INDEX entries_by_closing ON entries (closed_at, id, kind, source, severity) WHERE closed_at > 0;

CREATE TABLE entry_events (
    entry_id INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
    id       INTEGER NOT NULL,
    at       INTEGER NOT NULL,
    actor    TEXT NOT NULL,
    kind     TEXT NOT NULL,
    text     TEXT NOT NULL,
    PRIMARY KEY (entry_id, id)
) WITHOUT ROWID;

CREATE TABLE pauses (
    kind     TEXT NOT NULL,
    source   TEXT NOT NULL,
    reason   TEXT NOT NULL,
    actor    TEXT NOT NULL,
    since_at INTEGER NOT NULL,
    until_at INTEGER NOT NULL,
    PRIMARY KEY (kind, source)
) WITHOUT ROWID;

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

-- For searching: the keys, summaries and labels of a run of one destination's sends, in lower case.
CREATE TABLE send_words (
    last_id     INTEGER PRIMARY KEY,
    first_id    INTEGER NOT NULL,
    destination TEXT NOT NULL,
    words       TEXT NOT NULL
);
CREATE INDEX send_words_by_age ON send_words (first_id);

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

-- A sign-in that has ended is kept for a while, as a place where its user is known.
CREATE TABLE sign_ins (
    digest     TEXT PRIMARY KEY, -- of the ticket in the cookie
    name       TEXT NOT NULL,
    credential TEXT NOT NULL,    -- a fingerprint of the password's hash
    origin     TEXT NOT NULL,
    expires_at INTEGER NOT NULL,
    signed_out BOOLEAN NOT NULL DEFAULT FALSE
) WITHOUT ROWID;
CREATE INDEX sign_ins_by_name ON sign_ins (name, origin);

CREATE TABLE rules (
    id     TEXT PRIMARY KEY,
    notice TEXT NOT NULL -- JSON: its latest notice, which is its state
) WITHOUT ROWID;

-- The entries that a firing rule's latest notice covers, as they were when first announced.
CREATE TABLE announced (
    rule          TEXT NOT NULL,
    entry_id      INTEGER NOT NULL,
    sequence      INTEGER NOT NULL,
    opened_at     INTEGER NOT NULL,
    snoozed_until INTEGER NOT NULL,
    severity      TEXT NOT NULL,
    PRIMARY KEY (rule, entry_id)
) WITHOUT ROWID;

-- The send that carries a notice to a channel. A test's rule is ''.
CREATE TABLE deliveries (
    rule     TEXT NOT NULL,
    channel  TEXT NOT NULL,
    sequence INTEGER NOT NULL,
    status   TEXT NOT NULL,
    headline TEXT NOT NULL,
    at       INTEGER NOT NULL,
    send_id  INTEGER NOT NULL,
    PRIMARY KEY (rule, channel, sequence)
) WITHOUT ROWID;
CREATE INDEX deliveries_by_rule ON deliveries (rule, send_id);
CREATE INDEX deliveries_by_channel ON deliveries (channel, send_id);

-- The sends that one bulk decision covered. They go when their sends do.
CREATE TABLE bulk_sends (
    bulk_id INTEGER NOT NULL,
    send_id INTEGER NOT NULL REFERENCES sends ON DELETE CASCADE,
    action  TEXT NOT NULL,
    actor   TEXT NOT NULL,
    refusal TEXT NOT NULL, -- Why the decision was not made, or empty.
    PRIMARY KEY (bulk_id, send_id)
) WITHOUT ROWID;
CREATE INDEX bulk_sends_by_send ON bulk_sends (send_id);
