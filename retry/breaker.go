package retry

import (
	"sync"
	"time"
)

// maxCooldown is as far as a breaker's cooldown doubles.
const maxCooldown = 5 * time.Minute

// Breaker stops calls to a dependency that keeps failing. It opens after
// Failures failures in a row, and then lets one trial through per cooldown,
// which doubles up to five minutes. Any success closes it.
type Breaker struct {
	// Failures in a row open the breaker. Zero means that it never opens.
	Failures int
	// Cooldown is the wait before the first trial.
	Cooldown time.Duration

	mu    sync.Mutex
	state BreakerState
}

// BreakerState is what a [Breaker] remembers, for showing it and for keeping it
// across restarts.
type BreakerState struct {
	// Failures is the current run of failures.
	Failures int `json:"failures,omitzero"`
	// OpenedAt is zero while the breaker is closed.
	OpenedAt time.Time `json:"opened_at,omitzero"`
	// Trials counts the calls let through since it opened.
	Trials int `json:"trials,omitzero"`
	// NextTrial is when the next call may go.
	NextTrial time.Time `json:"next_trial,omitzero"`
}

// Open reports whether the breaker is holding calls back.
func (s BreakerState) Open() bool { return !s.OpenedAt.IsZero() }

// Allow reports whether a call may start. While the breaker is open, a true
// answer spends the trial of this cooldown.
func (b *Breaker) Allow(now time.Time) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !b.state.Open() {
		return true
	}
	if now.Before(b.state.NextTrial) {
		return false
	}
	b.state.Trials++
	cooldown := Backoff{Base: b.Cooldown, Cap: max(b.Cooldown, maxCooldown)}
	b.state.NextTrial = now.Add(cooldown.Ceiling(b.state.Trials))
	return true
}

// Record learns from an attempt. [Unsent] and [Unknown] are failures.
// [Throttled] says nothing either way. Any other outcome is an answer, which
// closes the breaker.
func (b *Breaker) Record(outcome Outcome, now time.Time) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch outcome {
	case Throttled:
	case Unsent, Unknown:
		b.state.Failures++
		if !b.state.Open() && b.Failures > 0 && b.state.Failures >= b.Failures {
			b.state.OpenedAt, b.state.NextTrial = now, now.Add(b.Cooldown)
		}
	default:
		b.state = BreakerState{}
	}
}

// State returns what the breaker remembers.
func (b *Breaker) State() BreakerState {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.state
}

// Restore replaces what the breaker remembers. The zero state closes it.
func (b *Breaker) Restore(state BreakerState) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.state = state
}
