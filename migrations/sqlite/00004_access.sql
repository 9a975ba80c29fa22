-- +goose Up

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

CREATE INDEX audit_by_actor_and_action ON audit (actor, action, seq);
