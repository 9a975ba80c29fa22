package health

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"net/http"
	"net/textproto"
	"regexp"
	"strconv"
	"strings"
)

// sipReply is a response as RFC 3261 writes it.
type sipReply struct {
	status int
	reason string
	header http.Header
	body   []byte
}

var (
	errNotSIP     = errors.New("what it answered is not a SIP reply")
	sipStatusLine = regexp.MustCompile(`^(?i:SIP)/2\.0 +([1-6]\d\d)(?: +(.*))?$`)
	// sipLongNames spells out the compact forms of headers.
	sipLongNames = map[string]string{
		"c": "Content-Type", "f": "From", "i": "Call-ID", "k": "Supported", "l": "Content-Length", "m": "Contact", "t": "To", "v": "Via",
	}
)

// readSIPReply reads one reply, and no further. The caller bounds the reader.
func readSIPReply(from *bufio.Reader) (reply sipReply, err error) {
	lines, line := textproto.NewReader(from), ""
	for line == "" { // Empty lines keep a connection alive.
		if line, err = lines.ReadLine(); err != nil {
			return reply, err
		}
	}
	parts := sipStatusLine.FindStringSubmatch(line)
	if parts == nil {
		return reply, errNotSIP
	}
	reply.status, _ = strconv.Atoi(parts[1]) // It is three digits.
	reply.reason = parts[2]
	if reply.header, err = readSIPHeader(lines); err != nil {
		return reply, err
	}
	length, err := strconv.ParseUint(cmp.Or(reply.header.Get("Content-Length"), "0"), 10, 16)
	if err != nil {
		return reply, errNotSIP
	}
	reply.body = make([]byte, length)
	_, err = io.ReadFull(from, reply.body)
	return reply, err
}

// readSIPHeader differs from a MIME header's reader in allowing space before the colon.
func readSIPHeader(lines *textproto.Reader) (http.Header, error) {
	header := http.Header{}
	for {
		line, err := lines.ReadContinuedLine()
		if err != nil || line == "" {
			return header, err
		}
		name, value, found := strings.Cut(line, ":")
		if name = strings.TrimSpace(name); !found || name == "" {
			return header, errNotSIP
		}
		header.Add(cmp.Or(sipLongNames[strings.ToLower(name)], name), strings.TrimSpace(value))
	}
}
