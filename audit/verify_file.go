package audit

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"
)

// longestLine is far more than any row needs.
const longestLine = 8 << 20

// VerifyFile is [Verify] for an export in JSON Lines, of the whole trail or of a period.
func VerifyFile(file io.Reader, checkpoint Checkpoint) (Span, error) {
	var v *verifier
	var parser lineParser
	lines := bufio.NewScanner(file)
	lines.Buffer(make([]byte, 64<<10), longestLine)
	number := 1
	for ; lines.Scan(); number++ {
		text := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte("\ufeff")))
		if len(text) == 0 {
			continue
		}
		l, err := parser.parse(text)
		switch {
		case err != nil && v == nil:
			return Span{}, fmt.Errorf("line %d is not a row of an export in JSON Lines and UTF-8: %w", number, err)
		case err != nil:
			err = broken(v.Head.Seq+1, "cannot be read: %v", err)
		case v == nil:
			v, err = newVerifier(l.follows(), checkpoint)
		case l.Previous != "" && l.follows() != v.Head:
			err = broken(v.Head.Seq+1, "is missing; an export that is filtered by more than time has gaps, and cannot be verified")
		}
		if err == nil {
			err = v.add(l.Row)
		}
		if err != nil {
			return Span{}, fmt.Errorf("line %d: %w", number, err)
		}
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return Span{}, fmt.Errorf("line %d is too long to be a row", number)
	case err != nil:
		return Span{}, err
	case v == nil:
		return Span{}, errors.New("the file has no rows")
	}
	return v.finish()
}

// follows is the row that a line says it comes after, or else the start of the trail.
func (l line) follows() Checkpoint {
	if l.Previous == "" || l.Seq <= 1 {
		return Checkpoint{Hash: genesis}
	}
	return Checkpoint{l.Seq - 1, l.Previous}
}

// lineParser reads lines so that they can show nothing that the hash does not cover.
type lineParser struct{ rewritten bytes.Buffer }

func (p *lineParser) parse(text []byte) (l line, err error) {
	if err := json.Unmarshal(text, &l); err != nil {
		return l, err
	}
	if !l.At.Equal(l.At.Truncate(time.Millisecond)) {
		return l, errors.New("its time is finer than a millisecond")
	}
	// Checking the names is slow, and needless for a line as Export wrote it.
	p.rewritten.Reset()
	if newEncoder(&p.rewritten).Encode(l) == nil && bytes.Equal(bytes.TrimSpace(p.rewritten.Bytes()), text) {
		return l, nil
	}
	return l, checkNames(text, []string{"seq", "at", "actor", "action", "subject", "detail", "hash", "previous"})
}

// checkNames refuses an object that has a name twice, or one that is not among
// those known. encoding/json would pass over those, where a reader would not.
func checkNames(object []byte, known []string) error {
	decoder, seen := json.NewDecoder(bytes.NewReader(object)), map[string]bool{}
	_, err := decoder.Token()
	for err == nil && decoder.More() {
		token, _ := decoder.Token() // The text is valid JSON.
		name, _ := token.(string)
		if seen[name] || known != nil && !slices.Contains(known, name) {
			return fmt.Errorf("the field %.40q is unknown, or is given twice", name)
		}
		seen[name] = true
		var value json.RawMessage
		if err = decoder.Decode(&value); err == nil && known != nil && name == "detail" {
			err = checkNames(value, nil)
		}
	}
	return err
}
