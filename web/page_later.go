package web

import (
	"net/http"

	"github.com/needsyou/needsyou/incidents"
	"github.com/needsyou/needsyou/internal/store"
	"github.com/needsyou/needsyou/views"
)

func (s *Server) watching(*http.Request) (views.Watching, error) { return views.Watching{}, nil }

func picks(store.Querier, []incidents.Entry) (map[store.ID]string, error) { return nil, nil }
