-- +goose Up

-- Open entries are counted, grouped and sorted from this index alone, for the inbox and for alerts.
CREATE INDEX entries_inbox ON entries (state, caused_by, kind, source, severity, opened_at, id,
    snoozed_until, send_id, dismissible, taken_by, quiet_until, recurrences) WHERE state = 'open';
DROP INDEX entries_by_closing;
CREATE INDEX entries_by_closing ON entries (closed_at, id, kind, source, severity) WHERE closed_at > 0;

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
