package config

import (
	"fmt"
	"maps"
	"slices"
)

// Warnings says, in whole sentences, what is allowed but probably not meant.
func (c *Config) Warnings() (warnings []string) {
	for _, id := range slices.Sorted(maps.Keys(c.Destinations)) {
		if keys := c.Destinations[id].Idempotency; keys != nil && keys.Window.Duration > c.Retention.Duration {
			warnings = append(warnings, fmt.Sprintf(
				"Needs You forgets a key after %s (retention), sooner than the provider of %s does (%s).", c.Retention, id, keys.Window))
		}
	}
	return warnings
}
