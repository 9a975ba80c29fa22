package sends

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/needsyou/needsyou/internal/condition"
	"github.com/needsyou/needsyou/internal/setting"
	"github.com/needsyou/needsyou/internal/words"
	"github.com/needsyou/needsyou/retry"
	"github.com/needsyou/needsyou/sends/transport"
)

// HouseRule refuses the sends that match it.
type HouseRule struct {
	Name string              `yaml:"name"`
	When condition.Condition `yaml:"when"`
}

// Validate implements [setting.Validator].
func (r *HouseRule) Validate(c setting.Check) {
	c.Require("name", "when")
	r.When.Sees(c.At("when"), condition.Headers, condition.Body, condition.JSON, condition.Form, condition.Query, condition.Labels)
}

// breach is a house rule's refusal.
type breach struct{ rule, reason string }

// checkHouseRules gives the first rule that refuses the payload, or nil. A rule
// that cannot be evaluated refuses.
func (r *Route) checkHouseRules(payload transport.Payload, labels map[string]string) *breach {
	if len(r.HouseRules) == 0 {
		return nil
	}
	in := payloadInput(payload, labels)
	for _, rule := range r.HouseRules {
		switch holds, err := rule.When.Holds(in); {
		case err != nil:
			return &breach{rule.Name, fmt.Sprintf("The house rule %q refused it, because %s.", rule.Name, r.Scrub(err.Error()))}
		case holds:
			return &breach{rule.Name, fmt.Sprintf("The house rule %q refused it: %s.", rule.Name, rule.When.Seen(in, r.scrubber))}
		}
	}
	return nil
}

// payloadInput shows a payload to conditions. An e-mail is its JSON.
func payloadInput(payload transport.Payload, labels map[string]string) *condition.Input {
	in := &condition.Input{Header: http.Header{"Content-Type": {payload.ContentType}}, Body: payload.Body, Labels: labels}
	for name, value := range payload.Headers {
		in.Header.Set(name, value)
	}
	if payload.Email != nil {
		in.Body = mustJSON(payload.Email)
	}
	if isForm(in.Header.Get("Content-Type")) {
		in.Form, _ = url.ParseQuery(string(payload.Body)) // What can be read is checked.
	}
	_, query, _ := strings.Cut(payload.Path, "?")
	in.Query, _ = url.ParseQuery(query) // It was admitted.
	return in
}

const formType = "application/x-www-form-urlencoded"

func isForm(contentType string) bool {
	return strings.HasPrefix(strings.ToLower(contentType), formType)
}

// ResponseRule replaces the default reading of the answers that match it.
type ResponseRule struct {
	When    condition.Condition `yaml:"when"`
	Outcome retry.Outcome       `yaml:"outcome"`
	// RetryAfter delays this send alone, unless the outcome is throttled.
	RetryAfter setting.Duration `yaml:"retry_after"`
	// Conclusive says that the answer also stands for the send's earlier attempts.
	Conclusive bool `yaml:"conclusive"`
}

var responseNames = []string{condition.Status, condition.Headers, condition.Body, condition.JSON, condition.Labels}

// Validate implements [setting.Validator].
func (r *ResponseRule) Validate(c setting.Check) {
	c.Require("when", "outcome")
	r.When.Sees(c.At("when"), responseNames...)
	outcome, err := setting.OneOf(string(r.Outcome), retry.Outcomes()...)
	c.Want(err == nil, "outcome", "%v", err)
	r.Outcome = outcome
	retried := outcome != retry.Sent && outcome != retry.Refused && outcome != retry.Reconcile
	c.Want(retried || !c.Has("retry_after"), "retry_after", "has no effect: an attempt that is %s is not retried", outcome)
	c.Want(!r.Conclusive || !outcome.Doubtful(), "conclusive", "cannot be true of an outcome that is itself in doubt")
}

// Reading is an attempt's result after the destination's own rules.
type Reading struct {
	transport.Result
	// Rule is the one that replaced the default reading, if any did.
	Rule *ResponseRule
}

// maxResponse is how much of a response is kept.
const maxResponse = 16 << 10

// read applies the first rule that matches, and leaves of the body what may be stored.
func (r *Route) read(result transport.Result, labels map[string]string) Reading {
	reading := Reading{Result: result}
	in := &condition.Input{Status: result.Status, Header: result.Header, Body: result.Body, Labels: labels}
	for i := 0; result.Status != 0 && reading.Rule == nil && i < len(r.Responses); i++ {
		rule := &r.Responses[i]
		switch holds, err := rule.When.Holds(in); {
		case result.Cut && rule.When.ReadsBody():
			// What is missing from half a body says nothing of what the provider did.
		case err != nil:
			reading.Detail += " A rule did not match, because " + r.Scrub(err.Error()) + "."
		case holds:
			reading.Rule, reading.Outcome, reading.Reason, reading.Unauthorized = rule, rule.Outcome, "rule", false
			reading.RetryAfter = max(reading.RetryAfter, rule.RetryAfter.Duration)
			reading.Detail += fmt.Sprintf(" The rule `%s` reads that as %s.", r.Scrub(rule.When.String()), rule.Outcome)
		}
	}
	reading.Detail, reading.Body = words.Cut(reading.Detail, 2000), r.excerpt(result.Body, maxResponse)
	return reading
}

// excerpt scrubs before it cuts, so that no secret is cut in two and missed.
func (r *Route) excerpt(body []byte, limit int) []byte {
	text := r.Scrub(string(body[:min(len(body), 2*limit)]))
	return []byte(text[:min(len(text), limit)])
}
