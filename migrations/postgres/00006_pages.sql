-- +goose Up

-- The inbox is counted, grouped and sorted from this index alone.
CREATE INDEX entries_inbox ON entries (kind, source, severity, opened_at, caused_by, snoozed_until, send_id, dismissible, taken_by, state)
    WHERE state = 'open';
