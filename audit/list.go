package audit

import (
	"strconv"
	"time"

	"github.com/needsyou/needsyou/internal/fault"
	"github.com/needsyou/needsyou/internal/store"
)

// Filter picks rows. A zero field picks all.
type Filter struct {
	Action, Actor, Subject string
	// Since is inclusive and Until is not.
	Since, Until time.Time
}

func (f Filter) clauses() *store.Clauses {
	c := &store.Clauses{}
	c.AndIf("action = ?", f.Action)
	c.AndIf("actor = ?", f.Actor)
	c.AndIf("subject = ?", f.Subject)
	c.AndIf("at >= ?", f.Since)
	c.AndIf("at < ?", f.Until)
	return c
}

const selectRows = `SELECT seq, at, actor, action, subject, detail, hash FROM audit`

func scanRow(row store.Row) (r Row, err error) {
	err = row.Scan(&r.Seq, &r.At, &r.Actor, &r.Action, &r.Subject, store.JSON{V: &r.Detail}, &r.Hash)
	return r, err
}

// List gives a page of rows, newest first.
func List(q store.Querier, filter Filter, cursor string, limit int) (store.Page[Row], error) {
	c := filter.clauses()
	if cursor != "" {
		before, err := strconv.ParseInt(cursor, 10, 64)
		if err != nil {
			return store.Page[Row]{}, fault.Field("cursor", `must be the "next" of an earlier answer`)
		}
		c.And("seq < ?", before)
	}
	query := selectRows + c.Where() + ` ORDER BY seq DESC LIMIT ` + c.Arg(limit+1)
	rows, err := store.All(q, scanRow, query, c.Args...)
	return store.Paginate(rows, limit, func(r Row) string { return strconv.FormatInt(r.Seq, 10) }), err
}
