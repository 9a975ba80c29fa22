package web

import (
	"net/http"

	"github.com/a-h/templ"

	"github.com/needsyou/needsyou/views"
)

func (s *Server) alertsPage(r *http.Request, p views.Page) (templ.Component, error) {
	overview, err := s.Alerts.Statuses(r.Context())
	return views.Alerts(p, overview), err
}

func (s *Server) alertsForm(r *http.Request) (next string, err error) {
	_, err = s.Alerts.Test(r.Context(), caller(r).Name, r.PostFormValue("channel"))
	return s.pagePath(r), err
}
