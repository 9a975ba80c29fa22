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
CREATE INDEX entries_by_closing ON entries (closed_at) WHERE closed_at > 0;
CREATE INDEX entries_by_staleness ON entries (stale_at) WHERE stale_at > 0;
CREATE INDEX entries_by_parent ON entries (caused_by) WHERE caused_by > 0;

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
