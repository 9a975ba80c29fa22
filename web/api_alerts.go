package web

import (
	"net/http"
	"net/url"

	"github.com/go-chi/chi/v5"

	"github.com/needsyou/needsyou/alerts"
	"github.com/needsyou/needsyou/internal/auth"
	"github.com/needsyou/needsyou/internal/store"
)

func (s *Server) routeAlerts(r chi.Router) {
	read := r.With(s.allow(auth.Viewer, auth.Operator))
	read.Get("/api/v1/alerts", s.api(s.listRules))
	read.Get("/api/v1/channels", s.api(s.listChannels))
	r.With(s.allow(auth.Operator)).Post("/api/v1/channels/{id}/test", s.api(s.testChannel))
}

func (s *Server) listRules(w http.ResponseWriter, r *http.Request) error {
	overview, err := s.Alerts.Statuses(r.Context())
	if err != nil {
		return err
	}
	return writePage(w, store.Page[alerts.RuleStatus]{Items: overview.Rules})
}

func (s *Server) listChannels(w http.ResponseWriter, r *http.Request) error {
	overview, err := s.Alerts.Statuses(r.Context())
	if err != nil {
		return err
	}
	return writePage(w, store.Page[alerts.ChannelStatus]{Items: overview.Channels})
}

func (s *Server) testChannel(w http.ResponseWriter, r *http.Request) error {
	id, _ := url.PathUnescape(chi.URLParam(r, "id")) // A bad escape gives "", which is no channel.
	delivery, err := s.Alerts.Test(r.Context(), caller(r).Name, id)
	if err != nil {
		return err
	}
	w.Header().Set("Location", s.base()+"/api/v1/sends/"+delivery.SendID.String())
	return writeJSON(w, http.StatusAccepted, delivery)
}
