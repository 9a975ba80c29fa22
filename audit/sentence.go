package audit

// Sentence says in words what a row records.
func Sentence(r Row) string { return r.Actor + ": " + r.Action + " " + r.Subject + "." }
