package dispatch

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"
)

func newAttemptCounter() *prometheus.CounterVec {
	return prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "needsyou_attempts_total", Help: "Attempts at sends, by outcome.",
	}, []string{"destination", "outcome"})
}

// gauges are read from each destination's status.
var gauges = map[*prometheus.Desc]func(s Status, now time.Time) float64{
	gauge("needsyou_queue_age_seconds", "How long the longest-waiting send has been due, or 0."): func(s Status, now time.Time) float64 {
		if s.WaitingSince.IsZero() {
			return 0
		}
		return now.Sub(s.WaitingSince).Seconds()
	},
	gauge("needsyou_breaker_open", "1 while the breaker is open."):             func(s Status, _ time.Time) float64 { return flag(s.breakerOpen) },
	gauge("needsyou_destination_paused", "1 while the destination is paused."): func(s Status, _ time.Time) float64 { return flag(s.State == Paused) },
	gauge("needsyou_retry_budget", "Retries that could start now."):            func(s Status, _ time.Time) float64 { return float64(s.BudgetLeft) },
	gauge("needsyou_concurrency_limit", "Attempts that may run at once."):      func(s Status, _ time.Time) float64 { return float64(s.Concurrency) },
}

func gauge(name, help string) *prometheus.Desc {
	return prometheus.NewDesc(name, help, []string{"destination"}, nil)
}

func flag(set bool) float64 {
	if set {
		return 1
	}
	return 0
}

// Describe implements [prometheus.Collector].
func (d *Dispatcher) Describe(descs chan<- *prometheus.Desc) {
	d.attempts.Describe(descs)
	for desc := range gauges {
		descs <- desc
	}
}

// Collect implements [prometheus.Collector]. It leaves out what cannot be read.
func (d *Dispatcher) Collect(metrics chan<- prometheus.Metric) {
	d.attempts.Collect(metrics)
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	statuses, err := d.Statuses(ctx)
	if d.db.Report("destination metrics", err); err != nil {
		return
	}
	for _, s := range statuses {
		for desc, value := range gauges {
			metrics <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, value(s, d.db.Now()), s.ID)
		}
	}
}
