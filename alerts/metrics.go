package alerts

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"
)

var ruleFiring = prometheus.NewDesc("needsyou_alert_firing", "Whether the rule is firing.", []string{"rule"}, nil)

type metrics struct{ notices, pings *prometheus.CounterVec }

func newMetrics() metrics {
	return metrics{
		notices: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "needsyou_alert_notices_total", Help: "Notices that this process has written.",
		}, []string{"rule", "occasion"}),
		pings: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "needsyou_watchdog_pings_total", Help: "Pings of the watchdog by this process.",
		}, []string{"outcome"}),
	}
}

// Describe implements [prometheus.Collector].
func (a *Alerter) Describe(descs chan<- *prometheus.Desc) {
	descs <- ruleFiring
	a.metrics.notices.Describe(descs)
	a.metrics.pings.Describe(descs)
}

// Collect implements [prometheus.Collector]. It reports no rule when the database cannot be read.
func (a *Alerter) Collect(metrics chan<- prometheus.Metric) {
	a.metrics.notices.Collect(metrics)
	a.metrics.pings.Collect(metrics)
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	latest, err := latestNotices(a.db.Read(ctx))
	if err != nil {
		a.db.Report("alert metrics", err)
		return
	}
	for id := range a.settings.Load().Rules {
		var firing float64
		if latest[id].Status == statusFiring {
			firing = 1
		}
		metrics <- prometheus.MustNewConstMetric(ruleFiring, prometheus.GaugeValue, firing, id)
	}
}
