-- +goose Up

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
