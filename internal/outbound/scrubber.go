package outbound

import "github.com/needsyou/needsyou/internal/setting"

// Scrubber knows what [Client.Scrub] does at this moment, for code that must
// scrub a value before it cuts it short.
func (c *Client) Scrubber() setting.Scrubber {
	if c.tokens == nil {
		return c.scrubber
	}
	c.tokens.mu.Lock()
	defer c.tokens.mu.Unlock()
	return c.scrubber.With(c.tokens.current.value, c.tokens.previous.value)
}
