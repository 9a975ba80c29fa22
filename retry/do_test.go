package retry_test

import (
	"context"
	"errors"
	"io"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/needsyou/needsyou/retry"
)

// dependency answers with its results in turn, repeats the last, and notes when it was called.
type dependency struct {
	results []retry.Result
	calls   []time.Time
}

func answering(outcomes ...retry.Outcome) *dependency {
	d := &dependency{}
	for _, outcome := range outcomes {
		d.results = append(d.results, retry.Result{Outcome: outcome})
	}
	return d
}

func (d *dependency) attempt(context.Context) retry.Result {
	d.calls = append(d.calls, time.Now())
	return d.results[min(len(d.calls), len(d.results))-1]
}

func hang(ctx context.Context) retry.Result {
	<-ctx.Done()
	return retry.Result{Outcome: retry.Unknown, Err: ctx.Err()}
}

func TestDoStopsForTheRightReason(t *testing.T) {
	safe := retry.Policy{SafeToRepeat: true}
	for name, test := range map[string]struct {
		policy  retry.Policy
		far     *dependency
		want    error
		calls   int
		inDoubt bool
	}{
		"sent at once":             {far: answering(retry.Sent), calls: 1},
		"unsent and throttled":     {far: answering(retry.Unsent, retry.Throttled, retry.Sent), calls: 3},
		"refused":                  {safe, answering(retry.Refused), retry.ErrRefused, 1, false},
		"unknown":                  {far: answering(retry.Unknown), want: retry.ErrNotSafe, calls: 1, inDoubt: true},
		"no outcome is unknown":    {far: answering(""), want: retry.ErrNotSafe, calls: 1, inDoubt: true},
		"so is a misspelt one":     {far: answering("Sent", retry.Sent), want: retry.ErrNotSafe, calls: 1, inDoubt: true},
		"unknown, safe to repeat":  {safe, answering(retry.Unknown, retry.Sent), nil, 2, false},
		"reconcile is not retried": {safe, answering(retry.Reconcile), retry.ErrNotSafe, 1, true},
		"doubt outlasts a refusal": {safe, answering(retry.Unknown, retry.Refused), retry.ErrRefused, 2, true},
		"attempts":                 {retry.Policy{MaxAttempts: 4}, answering(retry.Unsent), retry.ErrAttempts, 4, false},
		"budget":                   {retry.Policy{Budget: &retry.Budget{Ratio: 2}}, answering(retry.Unsent), retry.ErrBudget, 3, false},
		"breaker": {
			retry.Policy{Breaker: &retry.Breaker{Failures: 3, Cooldown: time.Hour}}, answering(retry.Unsent), retry.ErrBreakerOpen, 3, false,
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				err := retry.Do(t.Context(), test.policy, test.far.attempt)
				require.ErrorIs(t, err, test.want)
				require.Len(t, test.far.calls, test.calls)
				if stopped, ok := errors.AsType[*retry.Error](err); ok {
					require.Equal(t, test.calls, stopped.Attempts)
					require.Equal(t, test.inDoubt, stopped.InDoubt)
				}
			})
		})
	}
}

func TestDoWaitsWhatItAnnounces(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		far, waits := answering(retry.Unsent), map[int]time.Duration{}
		policy := retry.Policy{
			Backoff: retry.Backoff{Base: time.Second, Cap: time.Minute}, MaxAttempts: 20,
			OnRetry: func(attempt int, _ retry.Result, wait time.Duration) { waits[attempt] = wait },
		}
		require.ErrorIs(t, retry.Do(t.Context(), policy, far.attempt), retry.ErrAttempts)
		require.Len(t, waits, 19)
		for attempt, wait := range waits {
			require.Equal(t, wait, far.calls[attempt].Sub(far.calls[attempt-1]))
			require.Less(t, wait, policy.Backoff.Ceiling(attempt-1))
		}
	})
}

func TestRetryAfterIsNeverUndercutEvenPastTheCap(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		far := &dependency{results: []retry.Result{{Outcome: retry.Throttled, RetryAfter: time.Hour}, {Outcome: retry.Sent}}}
		require.NoError(t, retry.Do(t.Context(), retry.Policy{}, far.attempt))
		require.Equal(t, time.Hour, far.calls[1].Sub(far.calls[0]))
	})
}

func TestDoDoesNotWaitForARetryPastTheDeadline(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began, far := time.Now(), &dependency{results: []retry.Result{{Outcome: retry.Throttled, RetryAfter: 20 * time.Second}}}
		require.ErrorIs(t, retry.Do(t.Context(), retry.Policy{Deadline: time.Minute}, far.attempt), retry.ErrDeadline)
		require.Len(t, far.calls, 3)
		require.Equal(t, 40*time.Second, time.Since(began))
	})
}

func TestTheTimeoutAndTheDeadlineEndAnAttempt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		require.ErrorIs(t, retry.Do(t.Context(), retry.Policy{Timeout: time.Second, Deadline: time.Minute}, hang), retry.ErrNotSafe)
		require.Equal(t, time.Second, time.Since(began))

		began = time.Now()
		require.ErrorIs(t, retry.Do(t.Context(), retry.Policy{Deadline: time.Minute, SafeToRepeat: true}, hang), retry.ErrDeadline)
		require.Equal(t, time.Minute, time.Since(began))
	})
}

func TestCancellingEndsTheWaitAndStartsNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(time.Second, cancel)
		began, far := time.Now(), &dependency{results: []retry.Result{{Outcome: retry.Unsent, RetryAfter: time.Hour}}}
		require.ErrorIs(t, retry.Do(ctx, retry.Policy{}, far.attempt), context.Canceled)
		require.ErrorIs(t, retry.Do(ctx, retry.Policy{}, far.attempt), context.Canceled)
		require.Len(t, far.calls, 1)
		require.Equal(t, time.Second, time.Since(began))
	})
}

func TestACallerWhoGivesUpDoesNotOpenTheSharedBreaker(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		policy := retry.Policy{Breaker: &retry.Breaker{Failures: 1, Cooldown: time.Hour}, Deadline: time.Minute}
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(time.Second, cancel)
		require.Error(t, retry.Do(ctx, policy, hang))
		require.False(t, policy.Breaker.State().Open())

		require.Error(t, retry.Do(t.Context(), policy, hang))
		require.True(t, policy.Breaker.State().Open(), "running out of time is a failure")
	})
}

func TestTheErrorCarriesTheLastAttempts(t *testing.T) {
	far := &dependency{results: []retry.Result{{Outcome: retry.Unknown, Err: io.EOF}}}
	err := retry.Do(t.Context(), retry.Policy{}, far.attempt)
	require.ErrorIs(t, err, io.EOF)
	require.EqualError(t, err, "not safe to repeat (attempts: 1), and it may have arrived: EOF")
}
