package retry

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
)

// The reasons for which [Do] stops short of [Sent]. Test for them with
// [errors.Is]. When the caller's context ends, its error is the reason.
var (
	ErrRefused     = errors.New("refused")
	ErrNotSafe     = errors.New("not safe to repeat")
	ErrAttempts    = errors.New("out of attempts")
	ErrDeadline    = errors.New("out of time")
	ErrBudget      = errors.New("retry budget spent")
	ErrBreakerOpen = errors.New("breaker open")
)

// Policy bounds the attempts of [Do].
type Policy struct {
	// Backoff spaces the retries. The zero value means 100 ms, capped at 10 s.
	Backoff Backoff
	// Timeout bounds one attempt. Zero leaves that to Deadline and the context.
	Timeout time.Duration
	// Deadline bounds all attempts and waits. Zero leaves that to the context.
	Deadline time.Duration
	// MaxAttempts includes the first attempt. Zero means no limit.
	MaxAttempts int
	// SafeToRepeat allows a retry after an [Unknown] outcome. Set it only where
	// a second arrival does no harm.
	SafeToRepeat bool
	// Budget and Breaker are optional. Share them among all calls to one dependency.
	Budget  *Budget
	Breaker *Breaker
	// OnRetry, if set, is told of each attempt, counted from 1, that will be
	// retried, and of the wait before the next.
	OnRetry func(attempt int, result Result, wait time.Duration)
}

// Result is how one attempt ended.
type Result struct {
	// Outcome is read as [Unknown] when it is left empty, or is not one of [Outcomes].
	Outcome Outcome
	// RetryAfter is the least wait that the other side asked for.
	RetryAfter time.Duration
	// Err says what went wrong, if anything did.
	Err error
}

// Error is why [Do] gave up.
type Error struct {
	// Reason is one of this package's errors, or the context's.
	Reason   error
	Attempts int
	Last     Result
	// InDoubt means that some attempt may have arrived, whatever the last one said.
	InDoubt bool
}

func (e *Error) Error() string {
	text := fmt.Sprintf("%v (attempts: %d)", e.Reason, e.Attempts)
	if e.InDoubt {
		text += ", and it may have arrived"
	}
	if e.Last.Err != nil {
		text += ": " + e.Last.Err.Error()
	}
	return text
}

// Unwrap exposes the reason and the last attempt's error.
func (e *Error) Unwrap() []error {
	if e.Last.Err == nil {
		return []error{e.Reason}
	}
	return []error{e.Reason, e.Last.Err}
}

// Do calls attempt until it reports [Sent] or the policy says to stop, and then
// returns nil or an [*Error]. It never waits for a retry that could not start
// before the deadline.
func Do(ctx context.Context, policy Policy, attempt func(context.Context) Result) error {
	if policy.Backoff == (Backoff{}) {
		policy.Backoff = Backoff{Base: 100 * time.Millisecond, Cap: 10 * time.Second}
	}
	if policy.Deadline > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, policy.Deadline, ErrDeadline)
		defer cancel()
	}
	run := &Error{}
	for {
		if run.Reason = policy.admit(ctx, run.Attempts); run.Reason != nil {
			return run
		}
		run.Last = policy.try(ctx, attempt)
		if run.Last.Outcome == Sent {
			return nil
		}
		run.Attempts++
		run.InDoubt = run.InDoubt || run.Last.Outcome.Doubtful()

		wait := max(policy.Backoff.Delay(run.Attempts-1), run.Last.RetryAfter)
		if run.Reason = policy.stop(ctx, run, wait); run.Reason != nil {
			return run
		}
		if policy.OnRetry != nil {
			policy.OnRetry(run.Attempts, run.Last, wait)
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
		}
	}
}

// admit says why no attempt may start, if none may.
func (p Policy) admit(ctx context.Context, attempts int) error {
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case p.Breaker != nil && !p.Breaker.Allow(time.Now()):
		return ErrBreakerOpen
	case p.Budget != nil && attempts == 0:
		p.Budget.Deposit(time.Now())
	}
	return nil
}

func (p Policy) try(ctx context.Context, attempt func(context.Context) Result) Result {
	if p.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, p.Timeout)
		defer cancel()
	}
	result := attempt(ctx)
	if !slices.Contains(Outcomes(), result.Outcome) {
		result.Outcome = Unknown
	}
	// That the caller gave up says nothing about the other side.
	abandoned := result.Outcome != Sent && errors.Is(ctx.Err(), context.Canceled)
	if p.Breaker != nil && !abandoned {
		p.Breaker.Record(result.Outcome, time.Now())
	}
	return result
}

// stop says why the last attempt will not be retried, if it will not.
func (p Policy) stop(ctx context.Context, run *Error, wait time.Duration) error {
	deadline, bounded := ctx.Deadline()
	switch outcome := run.Last.Outcome; {
	case outcome == Refused:
		return ErrRefused
	case outcome == Reconcile, outcome == Unknown && !p.SafeToRepeat:
		return ErrNotSafe
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case p.MaxAttempts > 0 && run.Attempts >= p.MaxAttempts:
		return ErrAttempts
	case bounded && time.Until(deadline) <= wait:
		return ErrDeadline
	case p.Budget != nil && !p.Budget.Withdraw(time.Now()):
		return ErrBudget
	}
	return nil
}
