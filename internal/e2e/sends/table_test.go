package sends_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/needsyou/needsyou/internal/testkit"
)

func cutBody(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Length", "100")
	_, _ = w.Write([]byte("half"))
	_ = http.NewResponseController(w).Flush()
	panic(http.ErrAbortHandler)
}

func endlessBinary(w http.ResponseWriter, _ *http.Request) {
	for chunk := []byte(strings.Repeat("\x00\xff", 4096)); ; {
		if _, err := w.Write(chunk); err != nil {
			return
		}
	}
}

// Each script is followed by 200s. What is expected is the final state and each attempt's outcome.
func TestEveryRowOfTheTable(t *testing.T) {
	type script = []http.HandlerFunc
	rows := map[string]struct {
		script            script
		plain, repeatable string
	}{
		"2xx":              {script{answer(204, "")}, "sent: sent", ""},
		"2xx-cut":          {script{cutBody}, "sent: sent", ""},
		"2xx-endless":      {script{endlessBinary}, "sent: sent", ""},
		"408":              {script{answer(408, "")}, "sent: unsent sent", ""},
		"425":              {script{answer(425, "")}, "sent: unsent sent", ""},
		"503-retry-after":  {script{answer(503, "", "Retry-After", "0")}, "sent: unsent sent", ""},
		"503-odd-wait":     {script{answer(503, "", "Retry-After", "-1")}, "uncertain: unknown", "sent: unknown sent"},
		"503":              {script{answer(503, "")}, "uncertain: unknown", "sent: unknown sent"},
		"500":              {script{answer(500, "")}, "uncertain: unknown", "sent: unknown sent"},
		"reset":            {script{testkit.Reset}, "uncertain: unknown", "sent: unknown sent"},
		"timeout":          {script{testkit.Hang}, "uncertain: unknown", "sent: unknown sent"},
		"429":              {script{answer(429, "", "Retry-After", "soon")}, "sent: throttled sent", ""},
		"409":              {script{answer(409, "")}, "uncertain: reconcile", ""},
		"302":              {script{answer(302, "", "Location", "/elsewhere")}, "uncertain: reconcile", ""},
		"303":              {script{answer(303, "", "Location", "/elsewhere")}, "uncertain: reconcile", ""},
		"307":              {script{answer(307, "", "Location", "/elsewhere")}, "refused: refused", ""},
		"402":              {script{answer(402, "")}, "refused: refused", ""},
		"still-working":    {script{answer(500, ""), answer(409, "")}, "uncertain: unknown", "sent: unknown reconcile sent"},
		"doubt-then-400":   {script{answer(500, ""), answer(400, "")}, "uncertain: unknown", "uncertain: unknown refused"},
		"doubt-to-the-end": {script{answer(500, ""), answer(429, ""), answer(408, ""), answer(408, "")}, "uncertain: unknown", "uncertain: unknown throttled unsent unsent"},
		"out-of-attempts":  {script{answer(408, ""), answer(408, ""), answer(408, ""), answer(408, "")}, "stalled: unsent unsent unsent unsent", ""},
		"rule":             {script{answer(200, `{"ok": false}`)}, "refused: refused", ""},
		"rule-unreadable":  {script{answer(200, `{"count": "many"}`)}, "sent: sent", ""},
		"rule-conclusive":  {script{answer(500, ""), answer(402, "", "Replayed", "true")}, "uncertain: unknown", "refused: unknown refused"},
	}
	kinds := map[string]string{"plain": "", "keyed": ", idempotency: {window: 1h}", "safe": ", safe_to_repeat: true"}
	const shared = quick + `, timeout: 3s, max_attempts: 4, responses: [{when: json.ok == false, outcome: refused},
    {when: 'body == "half"', outcome: unsent}, {when: 'json.count > 1', outcome: refused},
    {when: 'headers.REPLAYED == "true"', outcome: refused, conclusive: true}]`

	testkit.Engines(t, func(t *testing.T, database string) {
		config, providers, expected := "destinations:\n", map[string]*testkit.Provider{}, map[string]string{}
		for name, row := range rows {
			for kind, settings := range kinds {
				id := kind + "-" + name
				providers[id], expected[id] = testkit.NewProvider(t, append(row.script, answer(200, "{}"))...), row.plain
				if kind != "plain" && row.repeatable != "" {
					expected[id] = row.repeatable
				}
				config += destination(id, providers[id].URL, shared+settings)
			}
		}
		s := testkit.Serve(t, database, config)
		ids, open := map[string]string{}, map[string]bool{}
		for id := range providers {
			ids[id] = s.Hand(id, "k").ID
		}
		for id, want := range expected {
			send := testkit.Decode[testkit.Send](s.Get("/api/v1/sends/" + ids[id] + "?wait=1m").Want(http.StatusOK))
			require.Equal(t, want, fmt.Sprintf("%s: %s", send.State, strings.Join(outcomes(send), " ")), id)
			require.Len(t, providers[id].Arrivals(), len(send.Attempts), id)
			require.Equal(t, send.State == "uncertain", send.InDoubt, id)
			require.LessOrEqual(t, len([]rune(send.Attempts[0].Response)), 16<<10, id)
			if send.State == "uncertain" || send.State == "stalled" {
				open[send.State+"_send "+send.ID] = true
			}
		}
		for _, entry := range s.AwaitEntries(len(open)) {
			require.Contains(t, open, entry.Kind+" "+entry.SendID)
		}
		refusals := map[string]string{}
		for _, row := range s.Audit("send.refused") {
			refusals[row.Detail["destination"]] = row.Detail["status"] + " " + row.Detail["rule"]
		}
		require.Equal(t, "402 ", refusals["plain-402"])
		require.Equal(t, "200 json.ok == false", refusals["plain-rule"])
		require.Contains(t, s.Get("/metrics").Body, `needsyou_retries_total{reason="http_408",source="plain-out-of-attempts"} 3`)
		require.Regexp(t, `retrying a send.*destination=plain-425 .*attempt=1 .*reason=http_425`, s.Log())
	})
}

func TestARefusedConnectionIsRetried(t *testing.T) {
	testkit.Engines(t, func(t *testing.T, database string) {
		provider := testkit.NewProvider(t)
		provider.Down()
		s := serve(t, database, provider, quick)
		id := s.Hand("pay", "k").ID
		testkit.Await(t, "a second attempt", func() bool { return len(s.Send(id).Attempts) > 1 })
		require.Equal(t, "The connection was refused, so nothing was sent.", s.Send(id).Attempts[0].Detail)
		provider.Up()
		s.AwaitSend(id, "sent")
		require.Len(t, provider.Arrivals(), 1)
	})
}

func TestAKillInTheMiddleOfACall(t *testing.T) {
	testkit.Engines(t, func(t *testing.T, database string) {
		plain, keyed := testkit.NewProvider(t, testkit.Hang, answer(200, "")), testkit.NewProvider(t, testkit.Hang, answer(200, ""))
		s := testkit.Serve(t, database, pay(plain.URL, "")+destination("keyed", keyed.URL, "idempotency: {window: 1h}"))
		charge, repeatable := s.Hand("pay", "k"), s.Hand("keyed", "k")
		plain.Await(1)
		keyed.Await(1)
		s.Kill()
		s.Start()

		require.True(t, s.AwaitSend(charge.ID, "uncertain").InDoubt)
		require.Equal(t, []string{"unknown", "sent"}, outcomes(s.AwaitSend(repeatable.ID, "sent")))
		require.Equal(t, charge.ID, s.AwaitEntries(1)[0].SendID)
		require.Equal(t, "crash", onlyAudit(t, s, "send.uncertain").Detail["cause"])
		require.Len(t, plain.Arrivals(), 1)
	})
}

func TestSafetyIsDecidedAgainAtEachAttempt(t *testing.T) {
	t.Run("the window ends", func(t *testing.T) {
		testkit.Engines(t, func(t *testing.T, database string) {
			provider := testkit.NewProvider(t, answer(500, ""))
			s := serve(t, database, provider, "timeout: 2s, idempotency: {window: 4s}, backoff: {base: 5ms}, breaker: {failures: 1, cooldown: 1h}")
			s.AwaitSend(s.Hand("pay", "k").ID, "uncertain")
			require.Len(t, provider.Arrivals(), 1)
		})
	})
	t.Run("the URL changes", func(t *testing.T) {
		testkit.Engines(t, func(t *testing.T, database string) {
			const settings = "idempotency: {window: 1h}, backoff: {base: 5ms}, breaker: {failures: 1, cooldown: 1h}"
			provider := testkit.NewProvider(t, answer(500, ""))
			s := serve(t, database, provider, settings)
			id := s.Hand("pay", "k").ID
			s.AwaitEntries(1)
			s.Reload(pay(provider.URL+"/v2", settings))
			require.Contains(t, s.AwaitSend(id, "uncertain").Reason, "no longer safe to repeat")
			require.Len(t, provider.Arrivals(), 1)
		})
	})
}
