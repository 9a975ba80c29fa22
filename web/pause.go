package web

import (
	"net/http"
	"time"
)

// readPause reads the body that pauses a probe or a destination.
func readPause(w http.ResponseWriter, r *http.Request) (reason string, until time.Time, err error) {
	var body struct {
		Reason string `json:"reason"`
		Until  string `json:"until"`
	}
	if err = readJSON(w, r, maxEntryBody, &body); err == nil {
		until, err = timeField("until", body.Until)
	}
	return body.Reason, until, err
}
