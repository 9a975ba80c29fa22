package retry_test

import (
	"encoding/json"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/needsyou/needsyou/retry"
)

func deposit(budget *retry.Budget, n int, now time.Time) {
	for range n {
		budget.Deposit(now)
	}
}

func drain(budget *retry.Budget, now time.Time) (retries int) {
	for budget.Withdraw(now) {
		retries++
	}
	return retries
}

func TestFirstAttemptsEarnRetriesForTenSeconds(t *testing.T) {
	budget := &retry.Budget{Ratio: 0.1}
	deposit(budget, 9, noon)
	require.False(t, budget.Withdraw(noon))
	deposit(budget, 21, noon)
	require.Equal(t, 3, budget.Available(noon.Add(9*time.Second)))
	require.Zero(t, budget.Available(noon.Add(10*time.Second)))
	require.Equal(t, 3, drain(budget, noon))
}

func TestTheOldestRetriesAreSpentFirst(t *testing.T) {
	budget := &retry.Budget{Ratio: 1}
	budget.Deposit(noon)
	budget.Deposit(noon.Add(5 * time.Second))
	require.True(t, budget.Withdraw(noon.Add(5*time.Second)))
	require.Equal(t, 1, budget.Available(noon.Add(12*time.Second)))
}

func TestTheFloorIsNotSavedUp(t *testing.T) {
	budget := &retry.Budget{MinPerSecond: 4}
	require.Equal(t, 4, drain(budget, noon))
	require.Equal(t, 2, drain(budget, noon.Add(500*time.Millisecond)))
	require.Equal(t, 4, drain(budget, noon.Add(time.Hour)))
}

func TestAFloorBelowOneStillAllowsRetries(t *testing.T) {
	budget := &retry.Budget{MinPerSecond: 0.25}
	require.Equal(t, 1, drain(budget, noon))
	require.Zero(t, drain(budget, noon.Add(3*time.Second)))
	require.Equal(t, 1, drain(budget, noon.Add(4*time.Second)))
}

func TestAClockSetBackNeitherFillsNorFreezesTheBudget(t *testing.T) {
	budget, earlier := &retry.Budget{MinPerSecond: 1}, noon.Add(-time.Hour)
	require.Equal(t, 1, drain(budget, noon))
	require.Zero(t, drain(budget, earlier))
	require.Equal(t, 1, drain(budget, earlier.Add(time.Second)))
}

func TestRetriesNeverExceedTheRatioPlusTheFloor(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		budget := &retry.Budget{Ratio: random.Float64(), MinPerSecond: random.Float64() * 3}
		now, first, retries := noon, 0, 0
		for range 200 {
			now = now.Add(time.Duration(random.IntN(700)) * time.Millisecond)
			n := random.IntN(5)
			deposit(budget, n, now)
			first, retries = first+n, retries+drain(budget, now)
			floor := max(budget.MinPerSecond, 1) + budget.MinPerSecond*now.Sub(noon).Seconds()
			require.LessOrEqual(t, float64(retries), budget.Ratio*float64(first)+floor+1e-6)
		}
	}
}

func TestRacingCallersShareOneBudget(t *testing.T) {
	budget := &retry.Budget{Ratio: 0.5}
	deposit(budget, 1000, noon)
	var callers sync.WaitGroup
	var retries atomic.Int64
	for range 16 {
		callers.Go(func() { retries.Add(int64(drain(budget, noon))) })
	}
	callers.Wait()
	require.EqualValues(t, 500, retries.Load())
}

// throughJSON is what keeping a state across a restart does to it.
func throughJSON[T any](t *testing.T, state T) (restored T) {
	text, err := json.Marshal(state)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(text, &restored))
	return restored
}

func TestABudgetSurvivesARestart(t *testing.T) {
	before, after := &retry.Budget{Ratio: 1, MinPerSecond: 2}, &retry.Budget{Ratio: 1, MinPerSecond: 2}
	drain(before, noon)
	deposit(before, 3, noon)
	after.Restore(throughJSON(t, before.State()))
	require.Equal(t, 3, after.Available(noon))
}
