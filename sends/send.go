package sends

import (
	"encoding/json"
	"time"

	"github.com/needsyou/needsyou/internal/store"
)

// Send is one call that an application has handed over.
type Send struct {
	ID          store.ID
	Destination string
	Key         string
	Summary     string
	Labels      map[string]string
	Link        string
	// Size is that of the payload, in bytes.
	Size int
	Status
	// Version rises with each change of status. A decision names the one that it was made on.
	Version   int
	DecidedBy string
	UpdatedAt time.Time

	// Attempts and Timeline are filled in by [Service.Case] and [AddAttempts] only.
	Attempts []Attempt
	Timeline []Event

	limitAt time.Time
	notice  bool
}

// CreatedAt is when the send was accepted.
func (s Send) CreatedAt() time.Time { return s.ID.Time() }

// Name is the summary or, without one, the key.
func (s Send) Name() string {
	if s.Summary == "" {
		return s.Key
	}
	return s.Summary
}

// subject is the send's name in the audit trail, the cause of its entry, and the
// topic that is notified when it comes to rest.
func (s Send) subject() string { return "send:" + s.ID.String() }

// Document is a send as the API and the outcome notices give it.
type Document struct {
	ID            store.ID          `json:"id"`
	Destination   string            `json:"destination"`
	Key           string            `json:"key"`
	Summary       string            `json:"summary,omitzero"`
	Labels        map[string]string `json:"labels,omitempty"`
	Link          string            `json:"link,omitzero"`
	State         State             `json:"state"`
	Reason        string            `json:"reason"`
	InDoubt       bool              `json:"in_doubt"`
	Version       int               `json:"version"`
	Decision      Action            `json:"decision,omitzero"`
	DecidedBy     string            `json:"decided_by,omitzero"`
	CreatedAt     time.Time         `json:"created_at"`
	UpdatedAt     time.Time         `json:"updated_at"`
	NextAttemptAt *time.Time        `json:"next_attempt_at"`
	Deadline      time.Time         `json:"deadline,omitzero"`
	ExpiresAt     time.Time         `json:"expires_at,omitzero"`
	Attempts      []Attempt         `json:"attempts"`
	Timeline      []Event           `json:"timeline,omitempty"`
}

// Document gives the send's JSON form.
func (s Send) Document() Document {
	d := Document{
		ID: s.ID, Destination: s.Destination, Key: s.Key, Summary: s.Summary, Labels: s.Labels, Link: s.Link,
		State: s.State, Reason: s.Reason, InDoubt: s.InDoubt(), Version: s.Version, Decision: s.Decision, DecidedBy: s.DecidedBy,
		CreatedAt: s.CreatedAt(), UpdatedAt: s.UpdatedAt, Deadline: s.Deadline, ExpiresAt: s.ExpiresAt,
		Attempts: append([]Attempt{}, s.Attempts...), Timeline: s.Timeline,
	}
	if s.State == Queued && !s.DueAt.IsZero() {
		d.NextAttemptAt = &s.DueAt
	}
	return d
}

const sendColumns = `id, destination, key, summary, labels, link, size, notice, expires_at,
	version, state, reason, due_at, metered, limit_at, deadline_at, attempt, tries, started_at, report_by,
	scope, doubt_at, doubt_scope, unanswered, permit, refreshed, decision, decided_by, updated_at`

const selectSends = `SELECT ` + sendColumns + ` FROM sends`

func scanSend(row store.Row) (Send, error) { return scanSendWith(row) }

// scanSendWith reads the send's columns, and then any others into extra.
func scanSendWith(row store.Row, extra ...any) (s Send, err error) {
	var labels string
	err = row.Scan(append([]any{&s.ID, &s.Destination, &s.Key, &s.Summary, &labels, &s.Link, &s.Size, &s.notice, &s.ExpiresAt,
		&s.Version, &s.State, &s.Reason, &s.DueAt, &s.metered, &s.limitAt, &s.Deadline, &s.Attempt, &s.Tries, &s.StartedAt, &s.ReportBy,
		&s.scope, &s.DoubtSince, &s.doubtScope, &s.unanswered, &s.permit, &s.refreshed, &s.Decision, &s.DecidedBy, &s.UpdatedAt}, extra...)...)
	if err == nil && labels != "" {
		err = json.Unmarshal([]byte(labels), &s.Labels)
	}
	return s, err
}

// insert stores a new send, and reports false if its key is taken.
func (s Send) insert(tx *store.Tx) (bool, error) {
	var labels []byte
	if len(s.Labels) > 0 {
		labels = mustJSON(s.Labels)
	}
	n, err := tx.Affected(`INSERT INTO sends (`+sendColumns+`)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, 1, $10, $11, $12, FALSE, $13, 0, 0, 0, 0, 0, '', 0, '', FALSE, FALSE, FALSE, '', '', $14)
		ON CONFLICT (key, destination) DO NOTHING`,
		s.ID, s.Destination, s.Key, s.Summary, string(labels), s.Link, s.Size, s.notice, s.ExpiresAt, s.State, s.Reason, s.DueAt, s.limitAt, s.UpdatedAt)
	return n == 1, err
}

// update stores the send's status, and reports false unless it replaced the expected version.
func (s Send) update(tx *store.Tx, expected int) (bool, error) {
	n, err := tx.Affected(`UPDATE sends SET version = $3, state = $4, reason = $5, due_at = $6, metered = $7, limit_at = $8,
			deadline_at = $9, attempt = $10, tries = $11, started_at = $12, report_by = $13, scope = $14, doubt_at = $15,
			doubt_scope = $16, unanswered = $17, permit = $18, refreshed = $19, decision = $20, decided_by = $21, updated_at = $22
		WHERE id = $1 AND version = $2`,
		s.ID, expected, s.Version, s.State, s.Reason, s.DueAt, s.metered, s.limitAt,
		s.Deadline, s.Attempt, s.Tries, s.StartedAt, s.ReportBy, s.scope, s.DoubtSince,
		s.doubtScope, s.unanswered, s.permit, s.refreshed, s.Decision, s.DecidedBy, s.UpdatedAt)
	return n == 1, err
}

// Get gives a send, without its attempts.
func Get(q store.Querier, id store.ID) (Send, error) { return find(q, id, "") }

func lock(tx *store.Tx, id store.ID) (Send, error) { return find(tx, id, tx.ForUpdate()) }

func find(q store.Querier, id store.ID, locking string) (Send, error) {
	send, found, err := store.One(q, scanSend, selectSends+` WHERE id = $1`+locking, id)
	if err == nil && !found {
		err = errNoSend
	}
	return send, err
}

func lockByKey(tx *store.Tx, destination, key string) (Send, bool, error) {
	return store.One(tx, scanSend, selectSends+` WHERE key = $1 AND destination = $2`+tx.ForUpdate(), key, destination)
}

// mustJSON encodes a value of this package's own, which cannot fail.
func mustJSON(value any) []byte {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return text
}
