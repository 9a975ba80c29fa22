package audit

import (
	"strconv"

	"github.com/needsyou/needsyou/internal/fault"
	"github.com/needsyou/needsyou/internal/store"
)

const columns = `seq, at, actor, action, subject, detail, hash`

func scanRow(row store.Row) (r Row, err error) {
	err = row.Scan(&r.Seq, &r.At, &r.Actor, &r.Action, &r.Subject, store.JSON{V: &r.Detail}, &r.Hash)
	return r, err
}

// List gives a page of rows, newest first.
func List(q store.Querier, filter Filter, cursor string, limit int) (store.Page[Row], error) {
	s, err := filter.search(q)
	if err != nil {
		return store.Page[Row]{}, err
	}
	if cursor != "" {
		before, err := strconv.ParseInt(cursor, 10, 64)
		if err != nil || before < 1 {
			return store.Page[Row]{}, fault.Field("cursor", `must be the "next" of an earlier page`)
		}
		s.last = min(s.last, before-1)
	}
	c := s.clauses()
	query := `SELECT ` + columns + ` FROM audit` + c.Where() + ` ORDER BY seq DESC LIMIT ` + c.Arg(limit+1)
	rows, err := store.All(q, scanRow, query, c.Args...)
	return store.Paginate(rows, limit, func(r Row) string { return strconv.FormatInt(r.Seq, 10) }), err
}

// batch is how many rows are read at a time. No connection is held between
// batches, so a slow download holds up no other reader and no checkpoint.
const batch = 1000

// walk visits the rows that the filter picks, oldest first, up to the head that it finds.
func walk(q store.Querier, filter Filter, visit func(link) error) error {
	s, err := filter.search(q)
	for more := true; more && err == nil; {
		var links []link
		links, err = s.next(q)
		for i := 0; i < len(links) && err == nil; i++ {
			err = visit(links[i])
			s.first = links[i].Seq + 1
		}
		more = len(links) == batch
	}
	return err
}

func (s search) next(q store.Querier) ([]link, error) {
	c := s.clauses()
	query := `SELECT ` + columns + `, COALESCE((SELECT hash FROM audit earlier WHERE earlier.seq = audit.seq - 1), '')
		FROM audit` + c.Where() + ` ORDER BY seq LIMIT ` + c.Arg(batch)
	return store.All(q, func(row store.Row) (l link, err error) {
		err = row.Scan(&l.Seq, &l.At, &l.Actor, &l.Action, &l.Subject, store.JSON{V: &l.Detail}, &l.Hash, &l.Previous)
		if l.Seq == 1 {
			l.Previous = genesis
		}
		return l, err
	}, query, c.Args...)
}

// subjectKinds are what a bare id may be the id of.
var subjectKinds = []string{"send", "entry", "probe", "destination", "rule", "channel", "user", "token", "address"}

type search struct {
	Filter
	first, last int64
}

func (f Filter) search(q store.Querier) (search, error) {
	head, err := Head(q)
	return search{f, 1, head.Seq}, err
}

func (f search) clauses() *store.Clauses {
	c := &store.Clauses{}
	c.And("seq BETWEEN ? AND ?", f.first, f.last)
	c.AndIf("action = ?", f.Action)
	c.AndIf("actor = ?", f.Actor)
	c.AndIf("subject = ?", f.Subject)
	c.AndIf("at >= ?", f.Since)
	c.AndIf("at < ?", f.Until)
	return c
}
