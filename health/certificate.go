package health

import (
	"crypto/tls"
	"crypto/x509"
	"slices"
	"time"
)

// Certificate is the one whose expiry will first stop a server being trusted.
type Certificate struct {
	Subject   string    `json:"subject"`
	ExpiresAt time.Time `json:"expires_at"`
}

// weakestLink looks only at chains that verified: servers also send
// certificates that no client needs, some of them long expired.
func weakestLink(state *tls.ConnectionState) (weakest Certificate) {
	if state == nil {
		return weakest
	}
	for _, chain := range state.VerifiedChains {
		first := slices.MinFunc(chain, func(a, b *x509.Certificate) int { return a.NotAfter.Compare(b.NotAfter) })
		if first.NotAfter.After(weakest.ExpiresAt) {
			weakest = Certificate{Subject: subjectOf(first), ExpiresAt: first.NotAfter}
		}
	}
	return weakest
}

func subjectOf(c *x509.Certificate) string {
	switch {
	case c.Subject.CommonName != "":
		return c.Subject.CommonName
	case len(c.DNSNames) > 0:
		return c.DNSNames[0]
	case len(c.IPAddresses) > 0:
		return c.IPAddresses[0].String()
	}
	return c.Subject.String()
}
