package web

import (
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/needsyou/needsyou/internal/fault"
	"github.com/needsyou/needsyou/internal/setting"
	"github.com/needsyou/needsyou/internal/store"
)

// The number of items in one page of a list.
const (
	defaultPageLimit = 50
	maxPageLimit     = 500
)

// writeJSON answers with a value. If that cannot be encoded, nothing has been written.
func writeJSON(w http.ResponseWriter, status int, value any) error {
	body, err := json.Marshal(value)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(append(body, '\n')) // The caller has gone.
	return nil
}

// writePage answers with one page of a list. After the last, "next" is null.
func writePage[T any](w http.ResponseWriter, page store.Page[T]) error {
	list := struct {
		Items []T     `json:"items"`
		Next  *string `json:"next"`
	}{Items: page.Items}
	if list.Items == nil {
		list.Items = []T{}
	}
	if page.Next != "" {
		list.Next = &page.Next
	}
	return writeJSON(w, http.StatusOK, list)
}

// writeSorted answers with the requested page of a short list, in the order of its ids.
func writeSorted[T any](w http.ResponseWriter, r *http.Request, items []T, id func(T) string) error {
	after, limit, err := paging(r)
	if err != nil {
		return err
	}
	items = slices.DeleteFunc(items, func(item T) bool { return id(item) <= after })
	slices.SortFunc(items, func(a, b T) int { return strings.Compare(id(a), id(b)) })
	return writePage(w, store.Paginate(items, limit, id))
}

// paging reads a list's "cursor" and "limit".
func paging(r *http.Request) (cursor string, limit int, err error) {
	query := r.URL.Query()
	limit = defaultPageLimit
	if text := strings.TrimSpace(query.Get("limit")); text != "" {
		if limit, err = strconv.Atoi(text); err != nil || limit < 1 || limit > maxPageLimit {
			return "", 0, fault.Field("limit", "must be a whole number from 1 to %d", maxPageLimit)
		}
	}
	return query.Get("cursor"), limit, nil
}

// pathID reads the route's {id}. What cannot be an id names nothing.
func pathID(r *http.Request) (store.ID, error) {
	id, err := store.ParseID(chi.URLParam(r, "id"))
	if err != nil {
		return 0, fault.New(fault.NotFound, "There is nothing with this id.")
	}
	return id, nil
}

// cursorID reads the cursor of a list that is ordered by id. The first page's is zero.
func cursorID(cursor string) (store.ID, error) {
	if cursor == "" {
		return 0, nil
	}
	id, err := store.ParseID(cursor)
	if err != nil {
		return 0, fault.Field("cursor", `must be the "next" of an earlier page`)
	}
	return id, nil
}

// timeField reads a field that holds a moment. An empty one is the zero time.
func timeField(name, text string) (time.Time, error) {
	if strings.TrimSpace(text) == "" {
		return time.Time{}, nil
	}
	moment, err := setting.ParseTime(text)
	if err != nil {
		return time.Time{}, fault.Field(name, "%v", err)
	}
	return moment, nil
}
