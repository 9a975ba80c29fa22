-- +goose Up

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
