package store

import (
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"time"
)

// Querier reads, in a transaction or outside one.
type Querier interface {
	// Each calls row for each row of the result, and stops at its first error.
	Each(row func(Row) error, query string, args ...any) error
	// Now is the time on the database's clock.
	Now() time.Time
}

// Row is the current row of a result.
type Row struct{ rows *sql.Rows }

// Scan copies the row's columns into dest.
func (r Row) Scan(dest ...any) error {
	for i, d := range dest {
		switch d := d.(type) {
		case *time.Time:
			dest[i] = (*storedTime)(d)
		case *time.Duration:
			dest[i] = (*storedDuration)(d)
		}
	}
	return r.rows.Scan(dest...)
}

// All reads every row of a result.
func All[T any](q Querier, scan func(Row) (T, error), query string, args ...any) ([]T, error) {
	var items []T
	err := q.Each(func(row Row) error {
		item, err := scan(row)
		items = append(items, item)
		return err
	}, query, args...)
	return items, err
}

// One reads a result of at most one row.
func One[T any](q Querier, scan func(Row) (T, error), query string, args ...any) (item T, found bool, err error) {
	err = q.Each(func(row Row) (err error) {
		item, err = scan(row)
		found = true
		return err
	}, query, args...)
	return item, found, err
}

// Column scans a row of one column.
func Column[T any](row Row) (value T, err error) {
	err = row.Scan(&value)
	return value, err
}

// Value reads a single value, which is zero if there is no row.
func Value[T any](q Querier, query string, args ...any) (T, error) {
	value, _, err := One(q, Column[T], query, args...)
	return value, err
}

func walk(rows *sql.Rows, row func(Row) error) (rowErr, dbErr error) {
	for rowErr == nil && rows.Next() {
		rowErr = row(Row{rows})
	}
	return rowErr, errors.Join(rows.Close(), rows.Err())
}

// Clauses builds the conditions and arguments of a query whose shape varies.
type Clauses struct {
	Args       []any
	conditions []string
}

// Arg adds an argument and gives its placeholder.
func (c *Clauses) Arg(value any) string {
	c.Args = append(c.Args, value)
	return "$" + strconv.Itoa(len(c.Args))
}

// And adds a condition, in which each "?" stands for the next of the values.
func (c *Clauses) And(condition string, values ...any) {
	for _, value := range values {
		condition = strings.Replace(condition, "?", c.Arg(value), 1)
	}
	c.conditions = append(c.conditions, condition)
}

// AndIf adds a condition on one value, unless that value is zero.
func (c *Clauses) AndIf(condition string, value any) {
	if !reflect.ValueOf(value).IsZero() {
		c.And(condition, value)
	}
}

// Where is the WHERE clause, with a space before it, or nothing.
func (c *Clauses) Where() string {
	if len(c.conditions) == 0 {
		return ""
	}
	return " WHERE " + strings.Join(c.conditions, " AND ")
}

// List adds the values as arguments and gives "($1, $2)". There must be at least one.
func List[T any](c *Clauses, values []T) string {
	placeholders := make([]string, len(values))
	for i, value := range values {
		placeholders[i] = c.Arg(value)
	}
	return "(" + strings.Join(placeholders, ", ") + ")"
}

// Text is text as it is stored. PostgreSQL takes neither NUL nor invalid UTF-8.
func Text(s string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(s, "\uFFFD"), "\x00", "\uFFFD")
}

// bind converts arguments to the few types that both drivers store alike.
func bind(args []any) []any {
	bound := make([]any, len(args))
	for i, arg := range args {
		switch value := arg.(type) {
		case time.Time:
			bound[i] = int64(0)
			if !value.IsZero() {
				bound[i] = value.UnixMilli()
			}
		case time.Duration:
			bound[i] = value.Milliseconds()
		case JSON:
			bound[i] = value.encode() // Now, since the statement may run after the value has changed.
		case []byte:
			if bound[i] = arg; value == nil {
				bound[i] = []byte{}
			}
		default:
			switch v := reflect.ValueOf(arg); {
			case v.Kind() == reflect.String:
				bound[i] = Text(v.String())
			case v.CanInt():
				bound[i] = v.Int()
			default:
				bound[i] = arg
			}
		}
	}
	return bound
}

type storedTime time.Time

func (t *storedTime) Scan(src any) error {
	ms, err := milliseconds(src)
	if *t = (storedTime{}); ms != 0 {
		*t = storedTime(time.UnixMilli(ms).UTC())
	}
	return err
}

type storedDuration time.Duration

func (d *storedDuration) Scan(src any) error {
	ms, err := milliseconds(src)
	*d = storedDuration(time.Duration(ms) * time.Millisecond)
	return err
}

func milliseconds(src any) (int64, error) {
	ms, ok := src.(int64)
	if !ok && src != nil {
		return 0, fmt.Errorf("found %T where milliseconds belong", src)
	}
	return ms, nil
}

// JSON keeps a value in a text column. To scan, V must be a pointer.
type JSON struct{ V any }

// Value implements [driver.Valuer].
func (j JSON) Value() (driver.Value, error) {
	text, err := json.Marshal(j.V)
	return string(text), err
}

// encode leaves a value that cannot be encoded as it is, for the driver to report.
func (j JSON) encode() any {
	if text, err := j.Value(); err == nil {
		return text
	}
	return j
}

// Scan implements [sql.Scanner].
func (j JSON) Scan(src any) error {
	text, _ := src.(string)
	return json.Unmarshal([]byte(text), j.V)
}

// Page is one part of a long list.
type Page[T any] struct {
	Items []T
	// Next is the cursor of the following part, or empty after the last.
	Next string
}

// Paginate makes a page from a query that asked for one row more than limit.
func Paginate[T any](items []T, limit int, cursor func(last T) string) Page[T] {
	if len(items) <= limit {
		return Page[T]{Items: items}
	}
	return Page[T]{Items: items[:limit], Next: cursor(items[limit-1])}
}
