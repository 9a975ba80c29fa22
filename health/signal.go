package health

import (
	"context"
	"crypto/sha256"
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/needsyou/needsyou/audit"
	"github.com/needsyou/needsyou/incidents"
	"github.com/needsyou/needsyou/internal/fault"
	"github.com/needsyou/needsyou/internal/setting"
	"github.com/needsyou/needsyou/internal/store"
	"github.com/needsyou/needsyou/internal/words"
)

// signal is a ping or a request for a check. It goes through the database, since
// the scheduler may be on another replica.
type signal struct {
	id    store.ID
	probe string
	kind  signalKind
	at    time.Time
	text  string
}

type signalKind string

const (
	signalCheck   signalKind = "check"
	signalStart   signalKind = "start"
	signalSuccess signalKind = "success"
	signalFailure signalKind = "failure"
)

func (s signal) save(tx *store.Tx) error {
	tx.Notify(topicSignal)
	return tx.Exec(`INSERT INTO probe_signals (id, probe_id, kind, at, text) VALUES ($1, $2, $3, $4, $5)`, tx.NewID(), s.probe, s.kind, s.at, s.text)
}

func readSignals(q store.Querier) ([]signal, error) {
	return store.All(q, func(row store.Row) (s signal, err error) {
		err = row.Scan(&s.id, &s.probe, &s.kind, &s.at, &s.text)
		return s, err
	}, `SELECT id, probe_id, kind, at, text FROM probe_signals ORDER BY id`)
}

// CheckNow asks for a check at once, even of a probe that is backing off. It
// does not wait for the result.
func (m *Monitor) CheckNow(ctx context.Context, actor, id string) error {
	return m.change(ctx, id, func(tx *store.Tx, p *Probe) error {
		pause, err := incidents.Paused(tx, incidents.KindProbe, id)
		switch {
		case err != nil:
			return err
		case p.Heartbeat != nil:
			return audit.Refuse(tx, actor, Cause(id), fault.New(fault.Conflict, "A heartbeat cannot be checked. It waits for its job to ping."), nil)
		case pause != nil:
			return audit.Refuse(tx, actor, Cause(id), fault.New(fault.Conflict, "%s paused this probe. Resume it to check it.", pause.Actor), nil)
		}
		return signal{probe: id, kind: signalCheck, at: tx.Now()}.save(tx)
	})
}

// tokenDigest stands for a token in a map, so that the time a lookup takes says nothing about it.
type tokenDigest [sha256.Size]byte

func digestOf(token string) tokenDigest { return sha256.Sum256([]byte(token)) }

// Ping takes a job's ping. The event is what follows the token in its URL:
// nothing, "start", "fail", "log" or an exit code. The end of the output is kept
// with a failure.
func (m *Monitor) Ping(ctx context.Context, token, event, output string) error {
	id, known := m.catalog.Load().heartbeats[digestOf(token)]
	if !known {
		return fault.New(fault.NotFound, "No heartbeat has this token.")
	}
	ping, err := readPing(strings.ToLower(event), setting.Scrubber{}.With(token).Scrub(output))
	if err != nil || ping.kind == "" {
		return err
	}
	ping.probe, ping.at = id, m.db.Now()
	if err = m.db.Write(context.WithoutCancel(ctx), ping.save); errors.Is(err, store.ErrUnavailable) {
		m.unwritten.Store(id, ping)
	} else if err == nil {
		m.unwritten.Delete(id)
	}
	return err
}

func readPing(event, output string) (signal, error) {
	code, err := strconv.ParseUint(event, 10, 8)
	switch {
	case event == "log":
		return signal{}, nil
	case event == "start":
		return signal{kind: signalStart}, nil
	case event == "", err == nil && code == 0:
		return signal{kind: signalSuccess, text: "The job pinged."}, nil
	case event == "fail":
		return signal{kind: signalFailure, text: "The job reported a failure." + lastWords(output)}, nil
	case err == nil:
		return signal{kind: signalFailure, text: "The job ended with exit code " + event + "." + lastWords(output)}, nil
	}
	return signal{}, fault.New(fault.Invalid, "After the token comes nothing, start, fail, log, or an exit code from 0 to 255, not %q.", words.Cut(event, 40))
}

func lastWords(output string) string {
	if output = strings.TrimSpace(output); output == "" {
		return ""
	}
	return " From its output: " + strconv.Quote(strings.ToValidUTF8(output[max(len(output)-maxText, 0):], ""))
}

// writeHeldPings keeps trying the pings that came while the database was
// unavailable. A job seldom pings twice, and must not be called late for that.
func (m *Monitor) writeHeldPings(ctx context.Context) {
	for store.Sleep(ctx, 250*time.Millisecond, nil) {
		for id, ping := range m.unwritten.Range {
			if m.db.Write(ctx, ping.(signal).save) != nil {
				break
			}
			m.unwritten.CompareAndDelete(id, ping)
		}
	}
}
