package dispatch

import (
	"time"

	"github.com/needsyou/needsyou/retry"
	"github.com/needsyou/needsyou/sends"
)

// concurrency is how many attempts may run at once.
func (g *gate) concurrency() int {
	if g.Slow.Concurrency > 0 {
		return min(g.Slow.Concurrency, g.route.Concurrency)
	}
	return g.route.Concurrency
}

// rateCatchUp is how far behind the rate may fall and still be made up, so that
// a high one is not limited by how often the dispatcher turns.
const rateCatchUp = 10 * time.Millisecond

// room is how many attempts may start now, beside those that are running.
func (g *gate) room(running int) int {
	if g.hold().Blocks(g.now) {
		return 0
	}
	room := g.concurrency() - running
	if g.breaker.State().Open() {
		room = min(room, 1)
	}
	if interval := g.route.Rate.Interval; interval > 0 {
		if g.now.Before(g.RateAt) {
			return 0
		}
		room = min(room, 1+int(min(g.now.Sub(g.RateAt), rateCatchUp)/interval))
	}
	return max(room, 0)
}

// retries is how many of the room's attempts may be retries. A trial passes the budget by.
func (g *gate) retries(room int) int {
	if g.breaker.State().Open() {
		return room
	}
	return min(room, g.budget.Available(g.now))
}

// admit accounts for an attempt that has started.
func (g *gate) admit(send sends.Send) {
	switch {
	case g.breaker.State().Open():
		g.breaker.Allow(g.now)
	case send.Metered():
		g.budget.Withdraw(g.now)
	case send.Attempt == 1:
		g.budget.Deposit(g.now)
	}
	if interval := g.route.Rate.Interval; interval > 0 {
		if g.now.Sub(g.RateAt) > rateCatchUp {
			g.RateAt = g.now
		}
		g.RateAt = g.RateAt.Add(interval)
	}
	minute := g.minute()
	if minute.Attempts++; send.Tries > 1 {
		minute.Retries++
	}
}

// learn takes in the outcome of an attempt, made with the given credentials. The
// send is as it was while the attempt ran.
func (g *gate) learn(send sends.Send, reading sends.Reading, credentials string) {
	if reading.Outcome != retry.Sent {
		g.LastFailure = reading.Detail
		g.minute().Failures++
	}
	if reading.Rule == nil && reading.RetryAfter > g.patience() && !g.route.IsChannel() {
		g.LongWait = g.now.Add(reading.RetryAfter)
	}
	switch {
	case reading.Unauthorized:
		if (!reading.Refreshing || send.Refreshed()) && credentials == g.Credentials {
			g.Rejected = true
		}
	case reading.Outcome == retry.Throttled:
		g.slowDown(send, reading.RetryAfter)
	case reading.Rule != nil && reading.Rule.RetryAfter.Duration > 0:
		g.breaker.Record(retry.Refused, g.now) // The provider is well; it is this send that must wait.
	default:
		g.breaker.Record(reading.Outcome, g.now)
	}
	switch reading.Outcome {
	case retry.Sent:
		g.Refusals = 0
		g.speedUp()
	case retry.Refused:
		g.Refusals++
	}
}

// slowDown halves the concurrency once for all the attempts that were running together.
func (g *gate) slowDown(send sends.Send, wait time.Duration) {
	if send.StartedAt.After(g.Slow.Since) {
		g.Slow = slowdown{Since: g.now, Until: g.Slow.Until, Run: g.Slow.Run + 1, Concurrency: max(g.concurrency()/2, 1)}
	}
	if wait == 0 {
		backoff := retry.Backoff{Base: g.route.Backoff.Base.Duration, Cap: g.route.Backoff.Cap.Duration}
		wait = max(backoff.Delay(g.Slow.Run-1), backoff.Base)
	}
	if until := g.now.Add(wait + 2*time.Millisecond); until.After(g.Slow.Until) { // Now is rounded down.
		g.Slow.Until = until
	}
}

// speedUp regains one of the concurrency for each full round of successes.
func (g *gate) speedUp() {
	if g.Slow.Run = 0; g.Slow.Concurrency == 0 {
		return
	}
	if g.Slow.Successes++; g.Slow.Successes >= g.Slow.Concurrency {
		g.Slow.Concurrency, g.Slow.Successes = g.Slow.Concurrency+1, 0
	}
	if g.Slow.Concurrency >= g.route.Concurrency {
		g.Slow.Concurrency = 0
	}
}

// present notes the credentials that are in use. New ones end a rejection, and earn an early trial.
func (g *gate) present(credentials string) {
	if credentials == g.Credentials {
		return
	}
	g.Credentials, g.Rejected = credentials, false
	if state := g.breaker.State(); state.Open() {
		state.NextTrial = g.now
		g.breaker.Restore(state)
	}
}

// clear forgets all that holds the destination back.
func (g *gate) clear() {
	g.breaker.Restore(retry.BreakerState{})
	g.Slow, g.LongWait, g.Rejected, g.Refusals, g.pause = slowdown{}, time.Time{}, false, 0, nil
}

// patience is how long a due send may wait before a person should know.
func (g *gate) patience() time.Duration { return g.route.Deadline.Duration }
