package retry_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"time"

	"github.com/needsyou/needsyou/retry"
)

func ExampleDo() {
	statuses := []int{http.StatusBadGateway, http.StatusTooManyRequests, http.StatusOK}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(statuses[0])
		statuses = statuses[1:]
	}))
	defer server.Close()

	policy := retry.Policy{
		Timeout:      30 * time.Second,
		Deadline:     2 * time.Minute,
		SafeToRepeat: true, // A GET changes nothing.
		OnRetry: func(attempt int, result retry.Result, _ time.Duration) {
			fmt.Printf("attempt %d: %s\n", attempt, result.Outcome)
		},
	}
	err := retry.Do(context.Background(), policy, func(ctx context.Context) retry.Result {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, server.URL, nil)
		if err != nil {
			return retry.Result{Outcome: retry.Refused, Err: err}
		}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			return retry.Result{Outcome: retry.Unknown, Err: err}
		}
		defer func() { _ = response.Body.Close() }()
		wait, _ := retry.ParseRetryAfter(response.Header.Get("Retry-After"), time.Now())
		return retry.Result{Outcome: retry.ReadStatus(response.StatusCode, response.Header), RetryAfter: wait}
	})
	fmt.Println("error:", err)
	// Output:
	// attempt 1: unknown
	// attempt 2: throttled
	// error: <nil>
}

// A charge that timed out may have been made, so it is not made again.
func ExampleDo_inDoubt() {
	charge := func(context.Context) retry.Result {
		return retry.Result{Outcome: retry.Unknown, Err: errors.New("no answer")}
	}
	err := retry.Do(context.Background(), retry.Policy{MaxAttempts: 5}, charge)
	if stopped, ok := errors.AsType[*retry.Error](err); ok && stopped.InDoubt {
		fmt.Println("ask a person:", err)
	}
	// Output: ask a person: not safe to repeat (attempts: 1), and it may have arrived: no answer
}

func ExampleBackoff() {
	backoff := retry.Backoff{Base: time.Second, Cap: 5 * time.Second}
	for n := range 4 {
		fmt.Printf("retry %d waits less than %v\n", n, backoff.Ceiling(n))
	}
	// Output:
	// retry 0 waits less than 1s
	// retry 1 waits less than 2s
	// retry 2 waits less than 4s
	// retry 3 waits less than 5s
}

func ExampleBudget() {
	budget, now := &retry.Budget{Ratio: 0.1, MinPerSecond: 1}, time.Now()
	for range 200 {
		budget.Deposit(now)
	}
	fmt.Println("retries after 200 first attempts:", budget.Available(now))
	fmt.Println("after a quiet minute:", budget.Available(now.Add(time.Minute)))
	// Output:
	// retries after 200 first attempts: 21
	// after a quiet minute: 1
}

func ExampleBreaker() {
	breaker, now := &retry.Breaker{Failures: 2, Cooldown: 30 * time.Second}, time.Now()
	breaker.Record(retry.Unsent, now)
	breaker.Record(retry.Unknown, now)
	fmt.Println("after two failures:", breaker.Allow(now))

	now = now.Add(30 * time.Second)
	fmt.Println("after the cooldown:", breaker.Allow(now), breaker.Allow(now))

	breaker.Record(retry.Sent, now)
	fmt.Println("after a good trial:", breaker.Allow(now), breaker.Allow(now))
	// Output:
	// after two failures: false
	// after the cooldown: true false
	// after a good trial: true true
}
