package console

import (
	"crypto/subtle"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"strings"
)

// policy lets the page load nothing but its own files, and write no markup.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self' data: blob:; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'self'; require-trusted-types-for 'script'"

// guard decides who is answered.
type guard struct {
	token    string
	loopback bool
	proxies  []string // names whose pages are ours, whatever Host they forward
	names    []string // those, and this computer's own
}

func newGuard(token string, loopback bool, o Options) *guard {
	g := &guard{token: token, loopback: loopback}
	for _, name := range o.Hosts {
		g.proxies = append(g.proxies, hostname(name))
	}
	g.names = append([]string{hostname(o.Address)}, g.proxies...)
	if own, err := os.Hostname(); err == nil && !loopback {
		g.names = append(g.names, hostname(own), hostname(own)+".local")
	}
	return g
}

func hostname(host string) string {
	return strings.TrimSuffix(strings.ToLower((&url.URL{Host: host}).Hostname()), ".")
}

// ours tells our own names from one that a stranger has pointed at this
// computer. That cannot be done with a bare address.
func (g *guard) ours(host string) bool {
	name := hostname(host)
	_, notAddress := netip.ParseAddr(name)
	return isLoopback(name) || name != "" && slices.Contains(g.names, name) || notAddress == nil && !g.loopback
}

// open guards everything. The page's own files hold nothing of the survey, and
// need no more than this.
func (g *guard) open(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Content-Security-Policy", policy)
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Cross-Origin-Resource-Policy", "same-origin")
		h.Set("Referrer-Policy", "same-origin")
		h.Set("Cache-Control", "no-store")
		if !g.ours(r.Host) {
			http.Error(w, "this is not one of the console's names: give it to --console-host", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// private guards the survey and the orders.
func (g *guard) private(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		given, _ := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
		switch {
		case g.crossSite(r):
			http.Error(w, "refused a request from another site's page; a proxy's name goes in --console-host", http.StatusForbidden)
		case g.token == "" && forwarded(r):
			http.Error(w, "behind a proxy the console needs --console-token and --console-host", http.StatusForbidden)
		case g.token != "" && subtle.ConstantTimeCompare([]byte(given), []byte(g.token)) != 1:
			w.Header().Set("WWW-Authenticate", "Bearer")
			http.Error(w, "the token is missing or wrong", http.StatusUnauthorized)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// crossSite is stricter than [http.CrossOriginProtection], which lets reads by.
func (g *guard) crossSite(r *http.Request) bool {
	if site := r.Header.Get("Sec-Fetch-Site"); site != "" && site != "same-origin" && site != "none" {
		return true
	}
	if r.Header.Get("Origin") == "" {
		return false
	}
	origin, err := url.Parse(r.Header.Get("Origin"))
	return err != nil || !strings.EqualFold(origin.Host, r.Host) && !slices.Contains(g.proxies, hostname(origin.Host))
}

func forwarded(r *http.Request) bool {
	for name := range r.Header {
		if name == "Forwarded" || name == "Via" || name == "X-Real-Ip" || strings.HasPrefix(name, "X-Forwarded-") {
			return true
		}
	}
	return false
}
