-- +goose Up

-- The inbox is counted, grouped and sorted from this index alone.
CREATE INDEX entries_inbox ON entries (kind, source, severity, opened_at, caused_by, snoozed_until, send_id, dismissible, taken_by, state)
    WHERE state = 'open';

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
