package sends

import (
	"fmt"
	"time"

	"github.com/needsyou/needsyou/audit"
	"github.com/needsyou/needsyou/internal/outbound"
	"github.com/needsyou/needsyou/internal/store"
	"github.com/needsyou/needsyou/retry"
)

// Attempt is one call, or one permission to make it.
type Attempt struct {
	Number    int       `json:"number"`
	StartedAt time.Time `json:"started_at"`
	// EndedAt and Outcome are zero while it runs.
	EndedAt time.Time     `json:"ended_at,omitzero"`
	Outcome retry.Outcome `json:"outcome,omitzero"`
	Status  int           `json:"status,omitzero"`
	// Detail is a sentence of how far it got.
	Detail string         `json:"detail,omitzero"`
	Trace  outbound.Trace `json:"trace,omitzero"`
	// Response is the start of the provider's answer: untrusted, and not always text.
	Response string `json:"response,omitzero"`
}

// addAttempt stores an attempt's outcome, and reports false if it already has one.
func (b *Batch) addAttempt(send Send, number int, r Reading) (bool, error) {
	return b.tx.ExecOne(`INSERT INTO attempts (send_id, number, started_at, ended_at, outcome, status, detail, trace, response)
		SELECT id, $2, $3, $4, $5, $6, $7, $8, $9 FROM sends WHERE id = $1 ON CONFLICT DO NOTHING`,
		send.ID, number, send.StartedAt, b.now, r.Outcome, r.Status, r.Detail, store.JSON{V: r.Trace}, r.Body)
}

// shownAttempts bounds the attempts given with a send: the latest are.
const shownAttempts = 100

// AddAttempts fills in the send's attempts, oldest first.
func AddAttempts(q store.Querier, send *Send) (err error) {
	if send.Attempt == 0 {
		return nil
	}
	send.Attempts, err = store.All(q, func(row store.Row) (a Attempt, err error) {
		err = row.Scan(&a.Number, &a.StartedAt, &a.EndedAt, &a.Outcome, &a.Status, &a.Detail, store.JSON{V: &a.Trace}, &a.Response)
		return a, err
	}, `SELECT number, started_at, ended_at, outcome, status, detail, trace, response FROM attempts
		WHERE send_id = $1 AND number > $2 AND number <= $3 ORDER BY number`, send.ID, send.Attempt-shownAttempts, send.Attempt)
	if n := len(send.Attempts); n == 0 || send.Attempts[n-1].Number < send.Attempt {
		send.Attempts = append(send.Attempts, Attempt{Number: send.Attempt, StartedAt: send.StartedAt})
	}
	return err
}

// EventKind is what sort of line of a timeline an event is.
type EventKind string

// The kinds of event. Coming to be uncertain, stalled or missed is an event named after that state.
const (
	EventDecision    EventKind = "decision"
	EventLookup      EventKind = "lookup"
	EventReceipt     EventKind = "receipt"
	EventLateOutcome EventKind = "late_outcome"
)

// Event is something that happened to a send, other than an attempt.
type Event struct {
	Kind  EventKind `json:"kind"`
	Actor string    `json:"actor"`
	// Evidence that repeats is one event, which first came At and last came LastAt.
	At     time.Time `json:"at"`
	LastAt time.Time `json:"last_at"`
	Times  int       `json:"times"`
	Text   string    `json:"text"`
	// Proves marks evidence that the send arrived.
	Proves bool `json:"proves,omitzero"`
	// Body is a decision's note, or the start of what the provider said.
	Body string `json:"body,omitzero"`
}

func (b *Batch) addEvent(send Send, e Event) error {
	b.tx.Notify(Topic)
	return b.tx.Exec(`INSERT INTO send_events (send_id, id, at, last_at, times, kind, actor, text, proves, body)
		VALUES ($1, $2, $3, $3, 1, $4, $5, $6, $7, $8)`, send.ID, b.tx.NewID(), b.now, e.Kind, e.Actor, e.Text, e.Proves, []byte(e.Body))
}

// maxEvidence bounds the events of one kind that outsiders can add to a send.
const maxEvidence = 30

// addEvidence counts a repeat on the event that it repeats. A lookup's answer
// repeats even when its body differs, and the newest body is kept.
func (b *Batch) addEvidence(send Send, e Event) error {
	b.tx.Notify(Topic)
	repeats, err := b.tx.Affected(`UPDATE send_events SET times = times + 1, last_at = $4, body = $5
		WHERE send_id = $1 AND kind = $2 AND text = $3 AND (kind = 'lookup' OR body = $5)`, send.ID, e.Kind, e.Text, b.now, []byte(e.Body))
	if err != nil || repeats > 0 {
		return err
	}
	n, err := store.Value[int](b.tx, `SELECT COUNT(*) FROM send_events WHERE send_id = $1 AND kind = $2`, send.ID, e.Kind)
	if firstProof := e.Proves && send.State != Sent; err != nil || n >= maxEvidence && !firstProof {
		return err
	}
	return b.addEvent(send, e)
}

// addLateOutcome notes an outcome for an attempt that already has one, unless it is that one again.
func (b *Batch) addLateOutcome(send Send, attempt int, r Reading) error {
	same, err := store.Value[bool](b.tx, `SELECT outcome = $3 AND detail = $4 FROM attempts WHERE send_id = $1 AND number = $2`, send.ID, attempt, r.Outcome, r.Detail)
	if err != nil || same {
		return err
	}
	return b.addEvidence(send, Event{
		Kind: EventLateOutcome, Actor: audit.System, Proves: r.Outcome == retry.Sent, Body: string(r.Body),
		Text: fmt.Sprintf("Attempt %d turned out, late, to be %s. %s", attempt, r.Outcome, r.Detail),
	})
}

func timeline(q store.Querier, id store.ID) ([]Event, error) {
	return store.All(q, func(row store.Row) (e Event, err error) {
		err = row.Scan(&e.Kind, &e.Actor, &e.At, &e.LastAt, &e.Times, &e.Text, &e.Proves, &e.Body)
		return e, err
	}, `SELECT kind, actor, at, last_at, times, text, proves, body FROM send_events WHERE send_id = $1 ORDER BY id`, id)
}
