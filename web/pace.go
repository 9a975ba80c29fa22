package web

import (
	"context"
	"io"
	"net/http"
	"time"
)

const (
	// readPatience is how long a caller may take over its headers, and how far
	// its body may fall behind slowestBody, in bytes a second.
	readPatience = 10 * time.Second
	slowestBody  = 16 << 10

	// At most largeBodies requests hold more than largeBody bytes at a time,
	// which bounds memory. The others wait their turn.
	largeBody   = 1 << 20
	largeBodies = 4
)

// paceBodies gives up on a body that comes too slowly, and queues large ones.
func paceBodies() func(http.Handler) http.Handler {
	turns := make(chan struct{}, largeBodies)
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Body != http.NoBody {
				body := &pacedBody{ReadCloser: r.Body, ctx: r.Context(), conn: http.NewResponseController(w), turns: turns}
				defer body.release()
				r = r.WithContext(r.Context()) // A copy: net/http looks at the original's body afterwards.
				r.Body = body
			}
			next.ServeHTTP(w, r)
		})
	}
}

type pacedBody struct {
	io.ReadCloser
	ctx   context.Context
	conn  *http.ResponseController
	turns chan struct{}

	read    int
	behind  time.Duration // Time spent waiting for bytes, less the time that they have earned.
	hasTurn bool
	err     error
}

func (b *pacedBody) Read(p []byte) (n int, err error) {
	// After the end, a new deadline would cancel the request when it passed.
	if b.err != nil {
		return 0, b.err
	}
	if b.read > largeBody && !b.hasTurn {
		select {
		case b.turns <- struct{}{}:
			b.hasTurn = true
		case <-b.ctx.Done():
			return 0, b.ctx.Err()
		}
	}
	began := time.Now()
	_ = b.conn.SetReadDeadline(began.Add(readPatience - b.behind)) // If the connection has gone, so says Read.
	n, b.err = b.ReadCloser.Read(p)
	b.read += n
	b.behind = max(0, b.behind+time.Since(began)-time.Duration(n)*time.Second/slowestBody)
	return n, b.err
}

func (b *pacedBody) release() {
	if b.hasTurn {
		<-b.turns
	}
}
