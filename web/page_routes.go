package web

import (
	"net/http"
	"strings"

	"github.com/go-chi/chi/v5"

	"github.com/needsyou/needsyou/audit"
	"github.com/needsyou/needsyou/incidents"
	"github.com/needsyou/needsyou/internal/auth"
	"github.com/needsyou/needsyou/internal/fault"
	"github.com/needsyou/needsyou/internal/store"
	"github.com/needsyou/needsyou/static"
)

// liveTopics are all that a page can update on.
var liveTopics = []string{incidents.Topic, store.TopicTrouble, audit.Topic}

// routePages mounts the pages. A form posts to the page that it is on.
func (s *Server) routePages(r chi.Router) {
	r.Get("/static/{file}", func(w http.ResponseWriter, r *http.Request) { static.Serve(w, r, chi.URLParam(r, "file")) })

	read, act := r.With(s.allow(auth.Viewer, auth.Operator)), r.With(s.allow(auth.Operator))
	withForm := func(path string, v view, a action, topics ...string) {
		read.Get(path, s.show(v, topics...))
		act.Post(path, s.submit(a, v, topics...))
	}
	read.Get("/live", s.stream)
	read.Get("/", s.show(s.inboxPage))
	read.Get("/entries", s.show(s.closedPage))
	withForm("/entries/{id}", s.entryPage, s.entryForm)
	read.Get("/audit", s.show(s.auditPage, audit.Topic))

	otherwise := s.router().(*chi.Mux).NotFoundHandler()
	r.NotFound(func(w http.ResponseWriter, r *http.Request) {
		if s.isPage(r) && strings.Contains(r.Header.Get("Accept"), "text/html") {
			s.page(noSuchPage)(w, r)
		} else {
			otherwise(w, r)
		}
	})
}

func noSuchPage(http.ResponseWriter, *http.Request) error {
	return fault.New(fault.NotFound, "No page has this address. Check it for a missing or extra letter.")
}
