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

// through gives the send as an event leaves it.
func (s Send) through(e event, p policy, now time.Time) Send {
	if status := next(s.Status, e, p, now); status != s.Status {
		s.Status, s.Version, s.UpdatedAt = status, s.Version+1, now
	}
	s.limitAt = p.limit(s.Status)
	return s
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

// mustJSON encodes a value of this package's own, which cannot fail.
func mustJSON(value any) []byte {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return text
}
