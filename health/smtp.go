package health

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/emersion/go-smtp"

	"github.com/needsyou/needsyou/internal/outbound"
	"github.com/needsyou/needsyou/internal/setting"
)

// smtpProbe greets a mail server, and signs in if it has an account. It sends no mail.
type smtpProbe struct{ outbound.Mail }

func (s *smtpProbe) describe() string { return "SMTP to " + string(s.Address) }

func (s *smtpProbe) caller(*Probe, setting.Scrubber) caller {
	return traced(func(ctx context.Context, began time.Time, trace *outbound.Trace) observation {
		client, err := s.DialSMTP(ctx, began, trace)
		if err != nil {
			return readSMTPError(err)
		}
		seen := answered("", "it is ready for mail")
		if s.Username != "" {
			seen.text = "it accepted the account"
		}
		if state, secure := client.TLSConnectionState(); secure {
			seen.tls = &state
		}
		_ = client.Quit() // A courtesy: servers count the connections that just drop.
		return seen
	})
}

func readSMTPError(err error) observation {
	answer, isAnswer := errors.AsType[*smtp.SMTPError](err)
	if !isAnswer {
		return broke(err)
	}
	seen := observation{verdict: refused, text: fmt.Sprintf("it answered %d %s", answer.Code, answer.Message)}
	switch {
	case answer.Code == 530, answer.Code == 534, answer.Code == 535:
		seen.verdict = rejected
	case answer.Temporary():
		seen.verdict, seen.reason = transient, serverError
	}
	return seen
}
