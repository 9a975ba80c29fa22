package audit

import (
	"bufio"
	"cmp"
	"encoding/csv"
	"encoding/json"
	"io"
	"strconv"
	"strings"

	"github.com/needsyou/needsyou/internal/setting"
	"github.com/needsyou/needsyou/internal/store"
)

// Format is the form of an export.
type Format string

// The formats.
const (
	JSONLines Format = "jsonl" // Exact, so that it can be verified.
	CSV       Format = "csv"   // For a spreadsheet.
)

// UnmarshalText implements [encoding.TextUnmarshaler]. No text is [JSONLines].
func (f *Format) UnmarshalText(text []byte) (err error) {
	*f, err = setting.OneOf(cmp.Or(string(text), string(JSONLines)), JSONLines, CSV)
	return err
}

// ContentType is the format's media type.
func (f Format) ContentType() string {
	if f == CSV {
		return "text/csv; charset=utf-8"
	}
	return "application/jsonl"
}

// link is a row of an export. With the hash before it, it can be checked on its
// own, where a filter has left that row out.
type link struct {
	Row
	Previous string `json:"previous"`
}

// Export writes the rows that the filter picks, oldest first, as they were when it began.
func Export(q store.Querier, w io.Writer, filter Filter, format Format) error {
	out := bufio.NewWriterSize(w, 64<<10)
	write := jsonLines(out)
	if format == CSV {
		write = csvLines(out)
	}
	if err := walk(q, filter, write); err != nil {
		return err
	}
	return out.Flush()
}

func jsonLines(out *bufio.Writer) func(link) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return func(l link) error { return encoder.Encode(l) }
}

func csvLines(out *bufio.Writer) func(link) error {
	// Without the byte order mark, Excel takes UTF-8 for a local code page.
	_, _ = out.WriteString("\ufeffseq,at,actor,action,subject,sentence,detail,hash\n") // Flush reports a failure.
	table := csv.NewWriter(out)                                                        // It shares the buffer.
	return func(l link) error {
		detail, err := json.Marshal(l.Detail)
		if err != nil {
			return err
		}
		return table.Write([]string{
			strconv.FormatInt(l.Seq, 10), l.At.Format("2006-01-02T15:04:05.000Z"),
			asText(l.Actor), asText(l.Action), asText(l.Subject), asText(Sentence(l.Row)), string(detail), l.Hash,
		})
	}
}

// asText puts an apostrophe before a cell that a spreadsheet could take for a
// formula, a number or a date: any that does not begin with a letter.
func asText(cell string) string {
	if first := strings.ToLower(cell[:min(len(cell), 1)]); first != "" && (first < "a" || first > "z") {
		return "'" + cell
	}
	return cell
}
