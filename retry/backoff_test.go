package retry_test

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/needsyou/needsyou/retry"
)

func TestBackoffCeiling(t *testing.T) {
	usual := retry.Backoff{Base: time.Second, Cap: time.Minute}
	for name, test := range map[string]struct {
		backoff retry.Backoff
		n       int
		want    time.Duration
	}{
		"first retry":        {usual, 0, time.Second},
		"doubles":            {usual, 5, 32 * time.Second},
		"stops at the cap":   {usual, 6, time.Minute},
		"never overflows":    {usual, math.MaxInt, time.Minute},
		"even without bound": {retry.Backoff{Base: time.Hour, Cap: math.MaxInt64}, 40, math.MaxInt64},
		"negative retry":     {usual, -1, time.Second},
		"no cap":             {retry.Backoff{Base: time.Second}, 9, time.Second},
		"cap below base":     {retry.Backoff{Base: time.Minute, Cap: time.Second}, 0, time.Second},
		"zero value":         {retry.Backoff{}, 3, 0},
	} {
		require.Equal(t, test.want, test.backoff.Ceiling(test.n), name)
	}
}

func TestDelayIsSpreadOverTheWholeRange(t *testing.T) {
	backoff := retry.Backoff{Base: time.Second, Cap: time.Minute}
	var perSecond [8]int
	for range 8000 {
		perSecond[backoff.Delay(3)/time.Second]++
	}
	for second, n := range perSecond {
		require.InDelta(t, 1000, n, 250, "waits of %d s", second) // Eight standard deviations.
	}
	require.Zero(t, backoff.DelayAt(3, 0))
	require.Less(t, backoff.DelayAt(3, math.Nextafter(1, 0)), 8*time.Second)
}
