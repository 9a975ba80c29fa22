package mail_test

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/needsyou/needsyou/internal/testkit"
)

const account = "security: none, username: billing, password: " + password

// loginOnly takes the name and password one at a time, in base64.
var loginOnly = testkit.Dialogue{
	"EHLO":                    "250-scripted\r\n250 AUTH LOGIN",
	"AUTH LOGIN YmlsbGluZw==": "334 UGFzc3dvcmQ6",
	"cmVsYXktcGFzc3dvcmQ=":    "235 Accepted",
	"AUTH":                    "504 Not that way",
}

func outcomes(send testkit.Send) string {
	var all []string
	for _, attempt := range send.Attempts {
		all = append(all, attempt.Outcome)
	}
	return strings.Join(all, " ")
}

// Each fault is on the first connection only, so that a retry gets through.
func TestHowEachFaultIsRead(t *testing.T) {
	faults := map[string]struct {
		dialogue        testkit.Dialogue
		state, outcomes string
		dots            int
	}{
		"none":                   {nil, "sent", "sent", 1},
		"busy":                   {testkit.Dialogue{"greeting": "421 Too busy"}, "sent", "unsent sent", 1},
		"not-smtp":               {testkit.Dialogue{"greeting": "* OK IMAP ready"}, "sent", "unsent sent", 1},
		"greylisted":             {testkit.Dialogue{"RCPT": "451 4.7.1 Try later"}, "sent", "unsent sent", 1},
		"dropped-before-the-dot": {testkit.Dialogue{"DATA": testkit.HangUp}, "sent", "unsent sent", 1},
		"silent-before-the-dot":  {testkit.Dialogue{"DATA": testkit.Silence}, "sent", "unsent sent", 1},
		"250-for-354":            {testkit.Dialogue{"DATA": "250 OK"}, "sent", "unsent sent", 1},
		"deferred-at-the-dot":    {testkit.Dialogue{".": "452 4.3.1 Disk full"}, "sent", "unsent sent", 2},
		"login-only":             {loginOnly, "sent", "sent", 1},
		"recipient-forwarded":    {testkit.Dialogue{"RCPT": "251 Will forward"}, "sent", "sent", 1},
		"251-to-the-dot":         {testkit.Dialogue{".": "251 Will forward"}, "sent", "sent", 1},
		"accepted-then-dropped":  {testkit.Dialogue{".": "250 OK\n" + testkit.HangUp}, "sent", "sent", 1},
		"accepted-then-silent":   {testkit.Dialogue{"QUIT": testkit.Silence}, "sent", "sent", 1},
		"silent-after-the-dot":   {testkit.Dialogue{".": testkit.Silence}, "uncertain", "unknown", 1},
		"dropped-after-the-dot":  {testkit.Dialogue{".": testkit.HangUp}, "uncertain", "unknown", 1},
		"garbage-after-the-dot":  {testkit.Dialogue{".": "what?"}, "uncertain", "unknown", 1},
		"sender-refused":         {testkit.Dialogue{"MAIL": "553 5.7.1 Not yours"}, "refused", "refused", 0},
		"one-recipient-refused":  {testkit.Dialogue{"RCPT TO:<archive@example.org>": "550 5.1.1 No archive@example.org"}, "refused", "refused", 0},
		"refused-at-the-dot":     {testkit.Dialogue{".": "554 5.7.1 Spam"}, "refused", "refused", 1},
	}
	testkit.Engines(t, func(t *testing.T, database string) {
		config, servers, ids := "destinations:", map[string]*testkit.MailServer{}, map[string]string{}
		for id, fault := range faults {
			servers[id] = testkit.NewMailServer(t, fault.dialogue, nil)
			config += destination(id, servers[id].Address, account)
			if strings.HasPrefix(id, "silent") {
				config += "\n    timeout: 5s"
			}
		}
		service := testkit.Serve(t, database, config)
		for id := range faults {
			ids[id] = handOver(service, id, "invoice-1042", invoice).ID
		}
		for id, fault := range faults {
			require.Equal(t, fault.outcomes, outcomes(service.AwaitSend(ids[id], fault.state)), id)
			require.Len(t, servers[id].Mails(), fault.dots, id)
		}
		require.Len(t, service.OpenEntries(), 3, "one for each uncertain send, and none for a refusal")

		refusal := service.Send(ids["one-recipient-refused"]).Attempts[0]
		require.Equal(t, 550, refusal.Status)
		require.Equal(t, "The mail server answered 550 to recipient 2 of 2.", refusal.Detail)
		require.Equal(t, "5.1.1 No archive@example.org", refusal.Response)
		require.Len(t, service.Audit("send.refused"), 3)
		require.NotContains(t, fmt.Sprint(service.Audit("")), "example.org")
		require.Equal(t, "The whole message was written, but the mail server did not answer: the time ran out.",
			service.Send(ids["silent-after-the-dot"]).Attempts[0].Detail)
	})
}

func TestAMailInFlightAtACrashGoesAgainOnlyWhenAPersonSaysSo(t *testing.T) {
	t.Parallel()
	server := testkit.NewMailServer(t, testkit.Dialogue{".": testkit.Silence}, nil)
	service := testkit.Serve(t, testkit.SQLite(t), "destinations:"+destination("mail", server.Address, account))
	id := handOver(service, "mail", "invoice-1042", invoice).ID
	server.Await(1)
	service.Kill()
	service.Start()
	send := service.AwaitSend(id, "uncertain")
	require.Equal(t, 1, server.Connections())

	service.Decide(send, "resend", "It is not in the relay's log.").Want(http.StatusOK)
	service.AwaitSend(id, "sent")
	require.Len(t, server.Mails(), 2)
	for _, mail := range server.Mails() {
		require.Equal(t, "<needsyou."+id+"@example.com>", parse(t, mail).Header.Get("Message-ID"))
	}
}

func TestRejectedCredentialsPauseTheDestinationUntilTheyChange(t *testing.T) {
	t.Parallel()
	plain := base64.StdEncoding.EncodeToString([]byte("\x00billing\x00" + password))
	for _, dialogue := range []testkit.Dialogue{{"AUTH": "535 5.7.8 Bad: " + plain + " " + password}, {"MAIL": "530 5.7.0 Sign in first"}} {
		server := testkit.NewMailServer(t, dialogue, nil)
		config := "destinations:" + destination("mail", server.Address, account)
		service := testkit.Serve(t, testkit.SQLite(t), config)
		id := handOver(service, "mail", "invoice-1042", invoice).ID
		entry := service.AwaitEntries(1)[0]
		require.Equal(t, "destination", entry.Kind)
		require.Equal(t, "queued", service.Send(id).State)
		require.Equal(t, 1, server.Connections())

		service.Reload(strings.Replace(config, password, "new-password", 1))
		require.Equal(t, "unsent sent", outcomes(service.AwaitSend(id, "sent")))
		service.AwaitEntries(0)
		shown := fmt.Sprint(entry, service.Send(id), service.Audit(""), service.Log())
		require.NotContains(t, shown, password)
		require.NotContains(t, shown, plain)
	}
}

func TestNothingGoesInTheClearWhenSTARTTLSIsNotOffered(t *testing.T) {
	t.Parallel()
	server := testkit.NewMailServer(t)
	service := testkit.Serve(t, testkit.SQLite(t), "destinations:"+destination("mail", server.Address, "")+"\n    max_attempts: 1")
	send := service.AwaitSend(handOver(service, "mail", "invoice-1042", invoice).ID, "stalled")
	require.Contains(t, send.Attempts[0].Detail, "STARTTLS")
	require.Empty(t, server.Mails())
}
