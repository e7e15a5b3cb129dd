package port

import (
	"io"
	"time"
)

const (
	outboxSize = 1024            // calls to Send
	staleAfter = 2 * time.Second // of waiting behind a stalled write
)

// An outbox is the queue of one connection, and is lost with it.
type outbox struct {
	queue   chan parcel
	emptied chan struct{} // closed after queue is closed and written
}

type parcel struct {
	data   []byte
	queued time.Time
}

func newOutbox(w io.Writer) *outbox {
	o := &outbox{queue: make(chan parcel, outboxSize), emptied: make(chan struct{})}
	go func() {
		defer close(o.emptied)
		for p := range o.queue {
			if time.Since(p.queued) < staleAfter {
				// A broken connection also fails its reader, which reports it after
				// taking the peer's last words.
				_, _ = w.Write(p.data)
			}
		}
	}()
	return o
}

// put queues p, pushing out the oldest if there is no room. Only one goroutine
// may call it at a time.
func (o *outbox) put(p parcel) {
	if len(o.queue) == cap(o.queue) {
		o.dropOldest()
	}
	o.queue <- p
}

func (o *outbox) dropOldest() bool {
	select {
	case _, ok := <-o.queue:
		return ok
	default:
		return false
	}
}

// finish gives the queue until patience runs out to be written, and drops the
// rest.
func (o *outbox) finish(patience time.Duration) {
	close(o.queue)
	select {
	case <-o.emptied:
	case <-time.After(patience):
		for o.dropOldest() {
			continue
		}
	}
}
