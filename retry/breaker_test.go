package retry_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/needsyou/needsyou/retry"
)

func breakerAfter(outcomes ...retry.Outcome) *retry.Breaker {
	breaker := &retry.Breaker{Failures: 2, Cooldown: time.Minute}
	for _, outcome := range outcomes {
		breaker.Record(outcome, noon)
	}
	return breaker
}

func TestWhatOpensABreaker(t *testing.T) {
	require.True(t, breakerAfter(retry.Unsent).Allow(noon))
	require.False(t, breakerAfter(retry.Unsent, retry.Unknown).Allow(noon))
	require.True(t, breakerAfter(retry.Throttled, retry.Throttled).Allow(noon))
	require.False(t, breakerAfter(retry.Unsent, retry.Throttled, retry.Unsent).Allow(noon))
	for _, answer := range []retry.Outcome{retry.Sent, retry.Refused, retry.Reconcile} {
		require.True(t, breakerAfter(retry.Unsent, answer, retry.Unsent).Allow(noon), "%s ends the run", answer)
		require.Zero(t, breakerAfter(retry.Unsent, retry.Unsent, answer).State(), "%s closes it", answer)
	}
}

func TestTheZeroBreakerNeverOpens(t *testing.T) {
	var breaker retry.Breaker
	for range 100 {
		breaker.Record(retry.Unsent, noon)
	}
	require.True(t, breaker.Allow(noon))
}

func TestOneTrialPerCooldownWhichDoublesToFiveMinutes(t *testing.T) {
	breaker := breakerAfter(retry.Unsent, retry.Unsent)
	var trials []int
	for minute := range 18 {
		for now := noon.Add(time.Duration(minute) * time.Minute); breaker.Allow(now); {
			trials = append(trials, minute)
			breaker.Record(retry.Unsent, now)
		}
	}
	require.Equal(t, []int{1, 3, 7, 12, 17}, trials)
	require.Equal(t, noon, breaker.State().OpenedAt)
}

func TestATrialThatNeverReportsDoesNotHoldTheBreakerOpen(t *testing.T) {
	breaker := breakerAfter(retry.Unsent, retry.Unsent)
	require.True(t, breaker.Allow(noon.Add(time.Minute)))
	require.True(t, breaker.Allow(noon.Add(3*time.Minute)))
}

func TestABreakerSurvivesARestart(t *testing.T) {
	after := breakerAfter()
	after.Restore(throughJSON(t, breakerAfter(retry.Unsent, retry.Unsent).State()))
	require.False(t, after.Allow(noon.Add(59*time.Second)))
	require.True(t, after.Allow(noon.Add(time.Minute)))
}
