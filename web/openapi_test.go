package web

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/go-chi/chi/v5"
	"github.com/stretchr/testify/require"
)

func TestTheDescriptionHasExactlyTheRoutesThatProgramsCall(t *testing.T) {
	document, err := openapi3.NewLoader().LoadFromData([]byte(openAPI))
	require.NoError(t, err)
	require.NoError(t, document.Validate(t.Context()))
	var described, routed []string
	for path, item := range document.Paths.Map() {
		for method := range item.Operations() {
			described = append(described, method+" "+path)
		}
	}

	forPrograms := regexp.MustCompile(`^/(api|hooks|ping|metrics)\b`)
	server := &Server{Metrics: http.NotFoundHandler()}
	require.NoError(t, chi.Walk(server.routes(), func(method, path string, _ http.Handler, _ ...func(http.Handler) http.Handler) error {
		// A ping is also taken with a slash at its end.
		if forPrograms.MatchString(path) && !strings.HasSuffix(path, "/") {
			routed = append(routed, method+" "+path)
		}
		return nil
	}))
	require.ElementsMatch(t, routed, described)
}
