package port

import (
	"bytes"
	"io"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// patience only keeps a broken test from hanging.
const patience = 30 * time.Second

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, url string, log *slog.Logger) *Port {
	t.Helper()
	p, err := Open(url, log)
	check(t, err)
	t.Cleanup(func() { check(t, p.Close()) })
	return p
}

// freeAddress returns a loopback address that was ours a moment ago.
func freeAddress(t *testing.T, network string) string {
	t.Helper()
	if network == "udp" {
		socket, err := net.ListenPacket(network, "127.0.0.1:0")
		check(t, err)
		defer socket.Close()
		return socket.LocalAddr().String()
	}
	listener, err := net.Listen(network, "127.0.0.1:0")
	check(t, err)
	defer listener.Close()
	return listener.Addr().String()
}

// expect reads exactly want from p; fresh is for its first chunk.
func expect(t *testing.T, p *Port, want string, fresh bool) {
	t.Helper()
	var got []byte
	for len(got) < len(want) {
		select {
		case c, ok := <-p.Received():
			if !ok || c.Fresh != (fresh && got == nil) {
				t.Fatalf("after %d bytes: %.40q, fresh %v, open %v", len(got), c.Data, c.Fresh, ok)
			}
			got = append(got, c.Data...)
		case <-time.After(patience):
			t.Fatalf("got only %.40q of %.40q", got, want)
		}
	}
	if string(got) != want {
		t.Fatalf("got %.40q, want %.40q", got, want)
	}
}

// reach sends dots until some get through, and wants them first on a new
// connection.
func reach(t *testing.T, from, to *Port) {
	t.Helper()
	for start := time.Now(); time.Since(start) < patience; {
		from.Send([]byte("."))
		select {
		case c := <-to.Received():
			if !c.Fresh || strings.Trim(string(c.Data), ".") != "" {
				t.Fatalf("first chunk: %q, fresh %v", c.Data, c.Fresh)
			}
			return
		case <-time.After(20 * time.Millisecond):
		}
	}
	t.Fatal("never connected")
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for start := time.Now(); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Since(start) > patience {
			t.Fatal("still waiting for " + what)
		}
	}
}

// logFile returns a logger, and a count of its lines that hold some text.
func logFile(t *testing.T) (*slog.Logger, func(string) int) {
	t.Helper()
	f, err := os.Create(filepath.Join(t.TempDir(), "log"))
	check(t, err)
	t.Cleanup(func() { f.Close() })
	return slog.New(slog.NewTextHandler(f, nil)), func(text string) int {
		data, err := os.ReadFile(f.Name())
		check(t, err)
		return bytes.Count(data, []byte(text))
	}
}

func eachNetwork(t *testing.T, test func(t *testing.T, listenURL, clientURL string)) {
	for _, network := range []string{"tcp", "udp"} {
		t.Run(network, func(t *testing.T) {
			addr := freeAddress(t, network)
			test(t, network+"-listen:"+addr, network+":"+addr)
		})
	}
}

func TestListenerServesTheLatestPeer(t *testing.T) {
	eachNetwork(t, func(t *testing.T, listenURL, clientURL string) {
		server := open(t, listenURL, nil)
		server.Send([]byte("stale"))

		// This one neither closes nor comes back, like a peer that lost power.
		network, addr, _ := strings.Cut(clientURL, ":")
		old, err := net.Dial(network, addr)
		check(t, err)
		defer old.Close()
		_, err = old.Write([]byte("old"))
		check(t, err)
		expect(t, server, "old", true)

		client := open(t, clientURL, nil)
		client.Send([]byte("new"))
		expect(t, server, "new", true)
		large := strings.Repeat("0123456789", 900) // macOS sends no larger a datagram
		server.Send([]byte(large))
		expect(t, client, large, true)
		client.Send([]byte(large))
		expect(t, server, large, false)
	})
}

func TestReconnection(t *testing.T) {
	eachNetwork(t, func(t *testing.T, listenURL, clientURL string) {
		log, count := logFile(t)
		server := open(t, listenURL, nil)
		client := open(t, clientURL, log)
		reach(t, client, server)
		reach(t, server, client)

		check(t, server.Close())
		eventually(t, "the loss", func() bool {
			client.Send([]byte(".")) // over UDP, only a refused datagram shows it
			return count("no connection") > 0
		})
		client.Send([]byte("stale"))
		time.Sleep(2 * retryPause) // failed tries, which must not be logged
		for len(client.Received()) > 0 {
			<-client.Received()
		}

		server = open(t, listenURL, nil)
		reach(t, client, server)
		server.Send([]byte("back"))
		select {
		case c := <-client.Received():
			if !c.Fresh {
				t.Errorf("%q is not marked fresh", c.Data)
			}
		case <-time.After(patience):
			t.Fatal("no reply")
		}
		if up, down := count("msg=connected"), count("no connection"); up != 2 || down != 1 {
			t.Errorf("logged %d connections and %d losses, want 2 and 1", up, down)
		}
	})
}

func TestClientWaitsForALatePeer(t *testing.T) {
	addr := freeAddress(t, "tcp")
	client := open(t, "tcp:"+addr, nil)
	client.Send([]byte("stale"))
	reach(t, client, open(t, "tcp-listen:"+addr, nil))
}

func TestCloseFlushes(t *testing.T) {
	eachNetwork(t, func(t *testing.T, listenURL, clientURL string) {
		server, client := open(t, listenURL, nil), open(t, clientURL, nil)
		word := []byte("surface")
		client.Send(word)
		clear(word)
		check(t, client.Close())
		client.Send([]byte("too late"))
		expect(t, server, "surface", true)
		if _, ok := <-client.Received(); ok {
			t.Error("Received is still open")
		}
	})
}

func TestOpenFailsAtOnce(t *testing.T) {
	fails := func(t *testing.T, url string) {
		t.Helper()
		if _, err := Open(url, nil); err == nil || !strings.Contains(err.Error(), url) {
			t.Errorf("%s: got %v", url, err)
		}
	}
	fails(t, "nonsense")
	fails(t, "serial:"+filepath.Join(t.TempDir(), "unplugged")+":9600")
	eachNetwork(t, func(t *testing.T, listenURL, _ string) {
		open(t, listenURL, nil)
		fails(t, listenURL)
	})
}

// On a fake clock, so nothing here depends on how fast the machine is.
func TestOutboxBehindAStalledPeer(t *testing.T) {
	for name, c := range map[string]struct {
		stall time.Duration
		sends int
		want  string
	}{
		"drops the oldest when full": {0, outboxSize, "<" + strings.Repeat("x", outboxSize)},
		"drops what waited too long": {staleAfter, 1, "<x"},
	} {
		synctest.Test(t, func(t *testing.T) {
			r, w := io.Pipe()
			p := &Port{}
			p.attach(w)
			p.Send([]byte("<"))
			synctest.Wait()
			p.Send([]byte("old"))
			time.Sleep(c.stall)
			for range c.sends {
				p.Send([]byte("x"))
			}
			go func() {
				p.detach(flushLimit)
				w.Close()
			}()
			if got, _ := io.ReadAll(r); string(got) != c.want {
				t.Errorf("%s: got %.20q, %d bytes", name, got, len(got))
			}
		})
	}
}
