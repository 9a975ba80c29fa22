package condition

import "slices"

// Uses reports whether the expression reads a name, such as [Status].
func (p program) Uses(name string) bool { return slices.Contains(p.names, name) }
