package retry_test

import (
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/needsyou/needsyou/retry"
)

var noon = time.Date(2030, time.January, 31, 12, 0, 0, 0, time.UTC)

const tenYears = 10 * 365 * 24 * time.Hour

func TestReadStatus(t *testing.T) {
	for want, statuses := range map[retry.Outcome][]int{
		retry.Sent:      {200, 201, 202, 204, 299},
		retry.Unsent:    {401, 408, 425},
		retry.Throttled: {429},
		retry.Reconcile: {302, 303, 409},
		retry.Refused:   {301, 307, 308, 400, 402, 403, 404, 422},
		retry.Unknown:   {101, 500, 502, 503, 504, 999},
	} {
		for _, status := range statuses {
			require.Equal(t, want, retry.ReadStatus(status, nil), status)
		}
	}
}

func TestOnlyA503IsClearedByRetryAfter(t *testing.T) {
	require.Equal(t, retry.Unsent, retry.ReadStatus(503, http.Header{"Retry-After": {"0"}}))
	require.Equal(t, retry.Unknown, retry.ReadStatus(503, http.Header{"Retry-After": {"soon"}}))
	require.Equal(t, retry.Unknown, retry.ReadStatus(500, http.Header{"Retry-After": {"5"}}))
}

var retryAfters = map[string]time.Duration{
	"120":                              2 * time.Minute,
	" 0 ":                              0,
	"1.5":                              1500 * time.Millisecond,
	strings.Repeat("9", 400):           tenYears,
	"Thu, 31 Jan 2030 12:00:30 GMT":    30 * time.Second,
	"Thursday, 31-Jan-30 12:01:00 GMT": time.Minute,
	"Thu Jan 31 13:00:00 2030":         time.Hour,
	"Thu, 31 Jan 2030 11:00:00 GMT":    0,
	"Fri, 31 Dec 9999 23:59:59 GMT":    tenYears,
}

func TestParseRetryAfter(t *testing.T) {
	for value, want := range retryAfters {
		wait, ok := retry.ParseRetryAfter(value, noon)
		require.True(t, ok, value)
		require.Equal(t, want, wait, value)
	}
	for _, value := range []string{"", ".", "soon", "-5", "5s", "1e3", "0x10", "1_0", "1.2.3", "NaN", "Inf"} {
		_, ok := retry.ParseRetryAfter(value, noon)
		require.False(t, ok, value)
	}
}

func FuzzParseRetryAfter(f *testing.F) {
	for value := range retryAfters {
		f.Add(value)
	}
	f.Fuzz(func(t *testing.T, value string) {
		wait, ok := retry.ParseRetryAfter(value, noon)
		require.GreaterOrEqual(t, wait, time.Duration(0))
		require.LessOrEqual(t, wait, tenYears)
		require.True(t, ok || wait == 0)
		if seconds, err := strconv.ParseUint(value, 10, 28); err == nil {
			require.Equal(t, time.Duration(seconds)*time.Second, wait)
		}
	})
}
