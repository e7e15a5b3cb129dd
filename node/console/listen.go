package console

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"net"
	"net/netip"
	"os"
	"regexp"
	"strconv"
	"strings"
)

// The addresses that mean something of their own.
const (
	DefaultAddress = "127.0.0.1:8642"
	Off            = "off"
)

// Options configure [Open].
type Options struct {
	// Address is HOST:PORT or [Off]. Empty is [DefaultAddress], or any free port
	// of loopback if that one is taken.
	Address string
	// TokenFile holds the token, and is made if it is missing. There must be one
	// unless only this computer can reach the console.
	TokenFile string
	// Hosts are the further names that it is reached by, as through a proxy.
	Hosts []string
	Log   *slog.Logger
}

// Validate checks the settings, without opening anything.
func (o Options) Validate() error {
	if o.Address == Off {
		return nil
	}
	host, port, err := net.SplitHostPort(cmp.Or(o.Address, DefaultAddress))
	if _, bad := strconv.ParseUint(port, 10, 16); err != nil || bad != nil {
		return fmt.Errorf("--console %q is neither HOST:PORT, such as %s, nor %s", o.Address, DefaultAddress, Off)
	}
	for _, name := range o.Hosts {
		if name == "" || strings.ContainsAny(name, "/* ") {
			return fmt.Errorf("--console-host %q is not a name or an address, such as blueos.local", name)
		}
	}
	if o.TokenFile == "" && (!isLoopback(host) || len(o.Hosts) > 0) {
		return errors.New("a console that other computers can reach needs --console-token FILE, which is made if it is missing")
	}
	return nil
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && address.IsLoopback()
}

// Probe says where [Open] would serve, or why it could not. It makes a missing
// token, so that the page can be given it before the dive.
func (o Options) Probe() (string, error) {
	l, _, err := listen(o)
	if err != nil {
		return "", err
	}
	return "it will be at " + urlOf(l), l.Close()
}

func listen(o Options) (net.Listener, *guard, error) {
	if err := o.Validate(); err != nil {
		return nil, nil, err
	}
	token, err := tokenIn(o.TokenFile)
	if err != nil {
		return nil, nil, fmt.Errorf("--console-token: %w", err)
	}
	l, err := net.Listen("tcp", cmp.Or(o.Address, DefaultAddress))
	if err != nil && o.Address == "" {
		l, err = net.Listen("tcp", "127.0.0.1:0")
	}
	if err != nil {
		return nil, nil, fmt.Errorf("--console: %w", err)
	}
	return l, newGuard(token, l.Addr().(*net.TCPAddr).IP.IsLoopback(), o), nil
}

func urlOf(l net.Listener) string {
	address := l.Addr().(*net.TCPAddr)
	host := address.IP.String()
	if name, err := os.Hostname(); err == nil && address.IP.IsUnspecified() {
		host = name
	}
	return "http://" + net.JoinHostPort(host, strconv.Itoa(address.Port)) + "/"
}

var wellFormed = regexp.MustCompile(`^[!-~]+$`)

// tokenIn reads a token's file, or makes it, so that the token outlasts a restart
// and is never on a command line or in a log.
func tokenIn(path string) (string, error) {
	if path == "" {
		return "", nil
	}
	f, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		token := strings.ToLower(rand.Text())
		return token, os.WriteFile(path, []byte(token+"\n"), 0o600)
	} else if err != nil {
		return "", err
	}
	defer f.Close()
	text, err := io.ReadAll(io.LimitReader(f, 1024))
	token := strings.TrimSpace(strings.TrimPrefix(string(text), "\ufeff"))
	if err == nil && (len(token) < 12 || len(token) > 200 || !wellFormed.MatchString(token)) {
		err = fmt.Errorf("%s does not hold a token: 12 to 200 ASCII characters with no spaces", path)
	}
	return token, err
}
