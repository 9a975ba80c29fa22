-- +goose Up

-- Times are milliseconds since 1970, and 0 where there is none.

CREATE TABLE meta (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
);

CREATE TABLE replicas (
    id         BIGINT PRIMARY KEY,
    wants      TEXT NOT NULL, -- JSON: the leases that it would hold
    expires_at BIGINT NOT NULL
);

CREATE TABLE leases (
    name   TEXT PRIMARY KEY,
    holder BIGINT NOT NULL, -- a replica, or 0
    epoch  BIGINT NOT NULL
);

CREATE TABLE audit (
    seq     BIGINT PRIMARY KEY,
    at      BIGINT NOT NULL,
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
CREATE FUNCTION audit_guard() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'INSERT' THEN
        IF NEW.seq = COALESCE((SELECT MAX(seq) FROM audit), 0) + 1 THEN
            RETURN NEW;
        END IF;
    END IF;
    RAISE EXCEPTION 'the audit trail is append-only';
END
$$;
-- +goose StatementEnd
CREATE TRIGGER audit_only_append BEFORE INSERT ON audit FOR EACH ROW EXECUTE FUNCTION audit_guard();
CREATE TRIGGER audit_no_change BEFORE UPDATE OR DELETE OR TRUNCATE ON audit FOR EACH STATEMENT EXECUTE FUNCTION audit_guard();

CREATE TABLE entries (
    id            BIGINT PRIMARY KEY,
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
    tally         BIGINT NOT NULL,
    send_id       BIGINT NOT NULL,
    caused_by     BIGINT NOT NULL,
    quiet_until   BIGINT NOT NULL,
    stale_at      BIGINT NOT NULL,
    opened_at     BIGINT NOT NULL,
    recurrences   BIGINT NOT NULL DEFAULT 0,
    taken_by      TEXT NOT NULL DEFAULT '',
    taken_at      BIGINT NOT NULL DEFAULT 0,
    snoozed_until BIGINT NOT NULL DEFAULT 0,
    closed_at     BIGINT NOT NULL DEFAULT 0,
    closed_by     TEXT NOT NULL DEFAULT ''
);
CREATE UNIQUE INDEX entries_one_open ON entries (cause) WHERE state = 'open';
CREATE INDEX entries_by_cause ON entries (cause, closed_at);
CREATE INDEX entries_by_state ON entries (state, id);
CREATE INDEX entries_by_staleness ON entries (stale_at) WHERE stale_at > 0;
CREATE INDEX entries_by_parent ON entries (caused_by) WHERE caused_by > 0;
-- Open entries are counted, grouped and sorted from this index alone, for the inbox and for alerts.
-- Unlike SQLite, PostgreSQL could not seek in it if it began with the state.
CREATE INDEX entries_inbox ON entries (caused_by, kind, source, severity, opened_at, id,
    snoozed_until, send_id, dismissible, taken_by, quiet_until, recurrences) WHERE state = 'open';
CREATE INDEX entries_snoozed ON entries (caused_by, kind, source, severity, opened_at, id,
    snoozed_until, taken_by) WHERE state = 'open' AND snoozed_until > 0;
CREATE INDEX entries_by_closing ON entries (closed_at, id, kind, source, severity) WHERE closed_at > 0;

CREATE TABLE entry_events (
    entry_id BIGINT NOT NULL REFERENCES entries ON DELETE CASCADE,
    id       BIGINT NOT NULL,
    at       BIGINT NOT NULL,
    actor    TEXT NOT NULL,
    kind     TEXT NOT NULL,
    text     TEXT NOT NULL,
    PRIMARY KEY (entry_id, id)
);

CREATE TABLE pauses (
    kind     TEXT NOT NULL,
    source   TEXT NOT NULL,
    reason   TEXT NOT NULL,
    actor    TEXT NOT NULL,
    since_at BIGINT NOT NULL,
    until_at BIGINT NOT NULL,
    PRIMARY KEY (kind, source)
);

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

-- For searching: the keys, summaries and labels of a run of one destination's sends, in lower case.
CREATE TABLE send_words (
    last_id     BIGINT PRIMARY KEY,
    first_id    BIGINT NOT NULL,
    destination TEXT NOT NULL,
    words       TEXT NOT NULL
);
CREATE INDEX send_words_by_age ON send_words (first_id);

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

-- A sign-in that has ended is kept for a while, as a place where its user is known.
CREATE TABLE sign_ins (
    digest     TEXT PRIMARY KEY, -- of the ticket in the cookie
    name       TEXT NOT NULL,
    credential TEXT NOT NULL,    -- a fingerprint of the password's hash
    origin     TEXT NOT NULL,
    expires_at BIGINT NOT NULL,
    signed_out BOOLEAN NOT NULL DEFAULT FALSE
);
CREATE INDEX sign_ins_by_name ON sign_ins (name, origin);

CREATE TABLE rules (
    id     TEXT PRIMARY KEY,
    notice TEXT NOT NULL -- JSON: its latest notice, which is its state
);

-- The entries that a firing rule's latest notice covers, as they were when first announced.
CREATE TABLE announced (
    rule          TEXT NOT NULL,
    entry_id      BIGINT NOT NULL,
    sequence      BIGINT NOT NULL,
    opened_at     BIGINT NOT NULL,
    snoozed_until BIGINT NOT NULL,
    severity      TEXT NOT NULL,
    PRIMARY KEY (rule, entry_id)
);

-- The send that carries a notice to a channel. A test's rule is ''.
CREATE TABLE deliveries (
    rule     TEXT NOT NULL,
    channel  TEXT NOT NULL,
    sequence BIGINT NOT NULL,
    status   TEXT NOT NULL,
    headline TEXT NOT NULL,
    at       BIGINT NOT NULL,
    send_id  BIGINT NOT NULL,
    PRIMARY KEY (rule, channel, sequence)
);
CREATE INDEX deliveries_by_rule ON deliveries (rule, send_id);
CREATE INDEX deliveries_by_channel ON deliveries (channel, send_id);

-- The sends that one bulk decision covered. They go when their sends do.
CREATE TABLE bulk_sends (
    bulk_id BIGINT NOT NULL,
    send_id BIGINT NOT NULL REFERENCES sends ON DELETE CASCADE,
    action  TEXT NOT NULL,
    actor   TEXT NOT NULL,
    refusal TEXT NOT NULL, -- Why the decision was not made, or empty.
    PRIMARY KEY (bulk_id, send_id)
);
CREATE INDEX bulk_sends_by_send ON bulk_sends (send_id);
