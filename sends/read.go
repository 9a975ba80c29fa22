package sends

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/needsyou/needsyou/internal/store"
	"github.com/needsyou/needsyou/sends/transport"
)

// Case gives a send with its attempts and its timeline.
func (s *Service) Case(ctx context.Context, actor Actor, id store.ID) (Send, error) {
	q := s.db.Read(ctx)
	send, err := actor.get(q, id)
	if err == nil {
		err = AddAttempts(q, &send)
	}
	if err == nil {
		send.Timeline, err = timeline(q, id)
	}
	return send, err
}

// Get gives a send without its attempts.
func (s *Service) Get(ctx context.Context, actor Actor, id store.ID) (Send, error) {
	return actor.get(s.db.Read(ctx), id)
}

func (a Actor) get(q store.Querier, id store.ID) (Send, error) {
	send, err := Get(q, id)
	if err == nil && !a.sees(send.Destination) {
		return Send{}, errNoSend
	}
	return send, err
}

// Await returns when the send is neither queued nor sending, or ctx has ended.
func (s *Service) Await(ctx context.Context, send Send) {
	changed, cancel := s.db.Subscribe(send.subject())
	defer cancel()
	for ok := send.State.OnItsWay(); ok; ok = store.Sleep(ctx, time.Second, changed) {
		if state, err := store.Value[State](s.db.Read(ctx), `SELECT state FROM sends WHERE id = $1`, send.ID); err != nil || !state.OnItsWay() {
			return
		}
	}
}

// Payload gives what a send carries.
func (s *Service) Payload(ctx context.Context, id store.ID) (transport.Payload, error) {
	return payloadOf(s.db.Read(ctx), id)
}

func payloadOf(q store.Querier, id store.ID) (transport.Payload, error) {
	payload, found, err := store.One(q, func(row store.Row) (p transport.Payload, err error) {
		var envelope []byte
		if err = row.Scan(&envelope, &p.Body); err == nil {
			err = json.Unmarshal(envelope, &p)
		}
		return p, err
	}, `SELECT envelope, body FROM payloads WHERE send_id = $1`, id)
	if err == nil && !found {
		err = errNoSend
	}
	return payload, err
}

// Filter picks sends. A zero field picks all.
type Filter struct {
	Destination string
	State       State
	Key         string
	// Text is a send's id or key, or else any part of its key, summary or labels
	// ("name=value"), in any letter case.
	Text string
}

// List gives a page of sends without their attempts, newest first, from before
// the given one if that is not zero.
func (s *Service) List(ctx context.Context, actor Actor, f Filter, before store.ID, limit int) (store.Page[Send], error) {
	q := s.db.Read(ctx)
	var ids []store.ID
	var err error
	switch f.Text = strings.TrimSpace(f.Text); {
	case actor.Scope != nil && len(actor.Scope) == 0:
	case f.Text != "":
		ids, err = f.search(s.db, q, actor, before, limit+1)
	case f.Key == "" && (f.Destination != "" || f.State != "" || actor.Scope != nil):
		ids, err = f.merge(q, actor, before, limit+1)
	default:
		ids, err = newest(q, f.clauses(actor, before), limit+1)
	}
	if err != nil || len(ids) == 0 {
		return store.Page[Send]{}, err
	}
	var c store.Clauses
	query := selectSends + ` WHERE id IN ` + store.List(&c, ids) + ` ORDER BY id DESC`
	found, err := store.All(q, scanSend, query, c.Args...)
	return store.Paginate(found, limit, func(s Send) string { return s.ID.String() }), err
}

func (f Filter) clauses(actor Actor, before store.ID) *store.Clauses {
	c := &store.Clauses{}
	c.AndIf("destination = ?", f.Destination)
	c.AndIf("state = ?", f.State)
	c.AndIf("key = ?", f.Key)
	c.AndIf("id < ?", before)
	if actor.Scope != nil {
		c.And("destination IN " + store.List(c, actor.Scope))
	}
	return c
}

func newest(q store.Querier, c *store.Clauses, limit int) ([]store.ID, error) {
	query := `SELECT id FROM sends` + c.Where() + ` ORDER BY id DESC LIMIT ` + c.Arg(limit)
	return store.All(q, store.Column[store.ID], query, c.Args...)
}

// merge takes the newest of each destination and state that the filter covers.
// That way one index serves every filter, and each send costs less to store.
func (f Filter) merge(q store.Querier, actor Actor, before store.ID, limit int) (ids []store.ID, err error) {
	tallies, err := Tallies(q)
	for destination, tally := range tallies {
		for state := range tally {
			if err == nil && actor.sees(destination) && cmp.Or(f.Destination, destination) == destination && cmp.Or(f.State, state) == state {
				var some []store.ID
				some, err = newest(q, Filter{Destination: destination, State: state}.clauses(Actor{}, before), limit)
				ids = append(ids, some...)
			}
		}
	}
	slices.SortFunc(ids, func(a, b store.ID) int { return cmp.Compare(b, a) })
	return ids[:min(len(ids), limit)], err
}

func (f Filter) search(db *store.DB, q store.Querier, actor Actor, before store.ID, limit int) ([]store.ID, error) {
	id, _ := store.ParseID(f.Text) // Text that is no id matches none.
	exact := &store.Clauses{}
	exact.And("(id = ? OR key = ?)", id, f.Text)
	found, err := newest(q, exact, 1)
	if err != nil {
		return nil, err
	}
	c := f.clauses(actor, before)
	if len(found) > 0 {
		c.And("id IN (SELECT id FROM sends WHERE id = ? OR key = ?)", id, f.Text)
		return newest(q, c, limit)
	}
	c.And(db.Contains("words", strings.ToLower(f.Text)))
	c.And("id = send_id")
	query := `SELECT send_id FROM send_words CROSS JOIN sends` + c.Where() + ` ORDER BY send_id DESC LIMIT ` + c.Arg(limit)
	return store.All(q, store.Column[store.ID], query, c.Args...)
}
