package sends

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/needsyou/needsyou/audit"
	"github.com/needsyou/needsyou/internal/fault"
	"github.com/needsyou/needsyou/internal/store"
	"github.com/needsyou/needsyou/internal/words"
)

// Accept stores a send, once per key. For a key that it knows, it gives that
// send with created false, or refuses the transaction and gives the zero send if
// the payload is another.
func (b *Batch) Accept(actor Actor, h Handover) (send Send, created bool, err error) {
	room, err := b.hasRoom(h.Route)
	if err == nil && room {
		send, created, err = b.insert(h)
	}
	if err != nil || created {
		return send, created, err
	}
	send, found, err := lockByKey(b.tx, h.Route.ID, h.request.Key)
	if err != nil {
		return Send{}, false, err
	}
	if !found {
		return Send{}, false, fault.New(fault.TooMany, "%s already has %s queued, which is its max_queued. Hand this one over again later.", h.Route.ID, words.Count(h.Route.MaxQueued, "send"))
	}
	digest, err := store.Value[[]byte](b.tx, `SELECT digest FROM payloads WHERE send_id = $1`, send.ID)
	if err == nil && !bytes.Equal(digest, h.digest[:]) {
		refusal := &fault.Error{Kind: fault.Mismatch, Field: "key", Message: "This key was already used for the send " + send.ID.String() + ", which has another payload."}
		return Send{}, false, audit.Refuse(b.tx, actor.Name, send.subject(), refusal, send.identify(nil))
	}
	return send, false, err
}

// plenty is more sends than can be accepted in a second.
const plenty = 100_000

// hasRoom applies max_queued. A queue with plenty of room is counted only once a second.
func (b *Batch) hasRoom(route *Route) (bool, error) {
	if route.roomySecond.Load() == b.now.Unix() {
		return true, nil
	}
	queued, err := b.Count(route.ID, Queued)
	if err == nil && queued+plenty < route.MaxQueued {
		route.roomySecond.Store(b.now.Unix())
	}
	return queued < route.MaxQueued, err
}

// insert stores a new send, and reports false if its key is taken.
func (b *Batch) insert(h Handover) (Send, bool, error) {
	r, route, now := h.request, h.Route, b.now
	send := Send{
		ID: b.tx.NewID(), Destination: route.ID, Key: r.Key, Summary: r.Summary, Labels: r.Labels, Link: r.Link,
		Size: len(h.envelope) + len(h.body), Version: 1, UpdatedAt: now, notice: h.notice,
		Status: Status{State: Queued, DueAt: now, ExpiresAt: r.ExpiresAt},
	}
	due := now
	if !r.NotBefore.IsZero() {
		if due = r.NotBefore; due.After(now) {
			send.DueAt = due
		}
	}
	if after := route.ExpiresAfter.Duration; after > 0 {
		send.ExpiresAt = Earliest(r.ExpiresAt, due.Add(after))
	}
	var detail audit.Detail
	if h.breach != nil {
		send.Status, detail = send.to(Refused, h.breach.reason), audit.Detail{"rule": h.breach.rule}
	}
	send.Status = next(send.Status, tick{}, route.policy, now)
	send.limitAt = route.policy.limit(send.Status)

	if created, err := send.insert(b.tx); err != nil || !created {
		return Send{}, false, err
	}
	if err := b.tx.Exec(`INSERT INTO payloads (send_id, digest, envelope, body) VALUES ($1, $2, $3, $4)`, send.ID, h.digest[:], h.envelope, h.body); err != nil {
		return Send{}, false, err
	}
	if err := b.tx.Exec(`INSERT INTO send_words (send_id, words) VALUES ($1, $2)`, send.ID, send.words()); err != nil {
		return Send{}, false, err
	}
	return send, true, b.enter(route, send, detail)
}

// words is what a search looks through.
func (s Send) words() string {
	parts := []string{s.Key, s.Summary}
	for _, name := range slices.Sorted(maps.Keys(s.Labels)) {
		parts = append(parts, name+"="+s.Labels[name])
	}
	return strings.ToLower(strings.Join(parts, "\n"))
}
