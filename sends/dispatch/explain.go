package dispatch

import (
	"context"
	"sync"

	"github.com/needsyou/needsyou/sends"
)

// topicHold is notified when what holds a destination back may have changed.
const topicHold = "holds"

// Explain makes each queued send's reason say what it is waiting for, and its
// time that of the end of the wait, or zero if no time will end it. The sends
// are then for showing only.
func (d *Dispatcher) Explain(ctx context.Context, some ...*sends.Send) error {
	for _, send := range some {
		if send.State != sends.Queued {
			continue
		}
		g, err := d.recentGate(ctx, d.sends.Route(send.Destination), send.Metered())
		if err != nil {
			return err
		}
		g.explain(send)
	}
	return nil
}

// recentGates spares each hand-over the reading of its destination's gate.
type recentGates struct {
	mu      sync.Mutex
	changed <-chan struct{}
	gates   map[string]*gate
}

// recentGate has the present hold. Its budget and rate, which change with every
// attempt, are read afresh only where they matter.
func (d *Dispatcher) recentGate(ctx context.Context, route *sends.Route, metered bool) (*gate, error) {
	if metered || route.Rate.Interval > 0 {
		return readGate(d.db.Read(ctx), route)
	}
	recent, now := &d.recent, d.db.Now()
	recent.mu.Lock()
	defer recent.mu.Unlock()
	select {
	case <-recent.changed:
		clear(recent.gates)
	default:
	}
	known := recent.gates[route.ID]
	if known == nil || known.route != route || now.Sub(known.now) >= poll {
		var err error
		if known, err = readGate(d.db.Read(ctx), route); err != nil {
			return nil, err
		}
		recent.gates[route.ID] = known
	}
	g := newGate(route, now)
	g.recall(known.memory)
	g.pause, g.probeDown = known.pause, known.probeDown
	return g, nil
}

// explain says what a queued send is waiting for, and moves its time back to the end of that.
func (g *gate) explain(send *sends.Send) {
	waiting := "Waiting for its turn."
	switch hold := g.hold(); {
	case hold.State != Active:
		if waiting = "Waiting. " + hold.Reason; hold.Until.IsZero() || hold.Until.After(send.DueAt) {
			send.DueAt = hold.Until
		}
	case send.DueAt.After(g.now) && send.Tries == 0:
		waiting = "Waiting for its time."
	case send.DueAt.After(g.now):
		waiting = "Waiting out the backoff before a retry."
	case send.Metered() && g.retries(1) == 0:
		waiting = "Waiting for the retry budget."
	case g.RateAt.After(g.now) && g.route.Rate.Interval > 0:
		waiting, send.DueAt = "Waiting for the destination's rate.", g.RateAt
	case g.route.Reported != nil:
		waiting = "Waiting for the application to hand it over again."
	}
	if send.Reason != "" {
		waiting += " Before that: " + send.Reason
	}
	send.Reason = waiting
}
