package health

import (
	"bufio"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/require"
)

const twoSIPReplies = "\r\n\r\nSIP/2.0 100 Trying\r\ni: abc\r\n\r\n" +
	"sip/2.0 200 All is well\nCALL-ID : abc\nAllow: INVITE,\n BYE\nl: 5\n\nv=0\r\n"

func TestSIPRepliesInTheirOtherSpellings(t *testing.T) {
	stream := bufio.NewReader(strings.NewReader(twoSIPReplies))
	seen := awaitSIPReply(func() (sipReply, error) { return readSIPReply(stream) }, "abc")
	require.Equal(t, good, seen.verdict)
	require.Equal(t, "it answered 200 All is well", seen.text)
	require.Equal(t, "INVITE, BYE", seen.answer.Header.Get("Allow"))
	require.Equal(t, "v=0\r\n", string(seen.answer.Body))
}

func TestSIPReplyToAnotherRequestIsNoAnswer(t *testing.T) {
	stream := bufio.NewReader(strings.NewReader(twoSIPReplies))
	require.Equal(t, transient, awaitSIPReply(func() (sipReply, error) { return readSIPReply(stream) }, "xyz").verdict)
}

func FuzzSIPReply(f *testing.F) {
	for _, seed := range []string{
		twoSIPReplies, "SIP/2.0 503\r\n\r\n", "SIP/2.0 200 OK\r\nContent-Length: -1\r\n\r\n",
		"SIP/2.0 200 OK\r\nl: 99999999999\r\n\r\n", "SIP/2.0 999 No\r\n\r\n", "SIP/2.0 200 OK\r\n:\r\n\r\n", "HTTP/1.1 200 OK\r\n\r\n",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		read := func(from io.Reader) (sipReply, error) { return readSIPReply(bufio.NewReader(from)) }
		reply, err := read(strings.NewReader(text))
		dripped, drippedErr := read(iotest.OneByteReader(strings.NewReader(text)))
		require.Equal(t, err, drippedErr)
		require.Less(t, len(reply.body), maxReply)
		if err == nil {
			require.Equal(t, reply, dripped, "how the bytes arrive must not matter")
			require.True(t, reply.status >= 100 && reply.status < 700)
			require.Contains(t, text, string(reply.body))
		}
	})
}
