package console

import (
	"encoding/json"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

const hold = `{"kind": "hold", "to": 1}`

func TestOnlyTheConsolesOwnPageIsAnswered(t *testing.T) {
	s := reef(30)
	c := open(t, Options{}, s)
	c.Publish(underway(s))
	actions := taken(t, c)
	for _, headers := range [][]string{
		{"Host", "other.example"}, {"Host", "localhost.other.example:8642"}, {"Host", "192.0.2.1"},
		{"Origin", "http://other.example"}, {"Origin", "null"}, {"Origin", "http://127.0.0.1:1"},
		{"Sec-Fetch-Site", "cross-site"}, {"Sec-Fetch-Site", "same-site"}, {"X-Forwarded-For", "192.0.2.1"},
		{"X-Forwarded-Host", "other.example"}, {"Via", "1.1 proxy"},
	} {
		for path, body := range map[string]string{"state": "", "site": "", "photo": "", "place": "", "layer?name=prior": "", "action": hold} {
			if r, _ := call(t, c.URL()+"api/"+path, body, headers...); r.StatusCode != http.StatusForbidden {
				t.Errorf("%s with %v: %s", path, headers, r.Status)
			}
		}
	}
	if r, _ := call(t, c.URL(), "", "Host", "other.example"); r.StatusCode != http.StatusForbidden {
		t.Errorf("the page under a foreign name: %s", r.Status)
	}
	if r, _ := call(t, c.URL()+"api/action", hold, "Content-Type", "text/plain"); r.StatusCode != http.StatusUnsupportedMediaType {
		t.Errorf("what a form could send: %s", r.Status)
	}
	if len(actions) > 0 {
		t.Fatalf("%v got through", <-actions)
	}
	for _, headers := range [][]string{{"Host", "LocalHost:9000"}, {"Host", "[::1]:9000"}, {"Origin", strings.TrimSuffix(c.URL(), "/")}} {
		if r, _ := call(t, c.URL()+"api/action", hold, headers...); r.StatusCode != http.StatusOK || (<-actions).Kind != Hold {
			t.Errorf("with %v: %s", headers, r.Status)
		}
	}
}

func TestATokenIsMadeOnceAndThenAskedFor(t *testing.T) {
	o := Options{TokenFile: filepath.Join(t.TempDir(), "token"), Hosts: []string{"BlueOS.local"}}
	open(t, o, reef(30))
	made, err := os.ReadFile(o.TokenFile)
	must(t, err)
	if info, _ := os.Stat(o.TokenFile); info.Mode().Perm() != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("its file's mode is %v", info.Mode())
	}
	c, token := open(t, o, reef(30)), "Bearer "+strings.TrimSpace(string(made))
	for _, try := range []struct {
		want    int
		headers []string
	}{
		{401, nil}, {401, []string{"Authorization", token[:len(token)-1]}}, {200, []string{"Authorization", token}},
		{200, []string{"Authorization", token, "Host", "blueos.local"}},
		{200, []string{"Authorization", token, "Origin", "http://blueos.local", "X-Forwarded-For", "192.0.2.1"}},
		{403, []string{"Authorization", token, "Origin", "http://other.example"}},
		{403, []string{"Authorization", token, "Host", "other.example"}},
	} {
		if r, _ := call(t, c.URL()+"api/state", "", try.headers...); r.StatusCode != try.want {
			t.Errorf("with %v: %s, want %d", try.headers, r.Status, try.want)
		}
	}

	// BlueOS asks for these two with no token.
	if r, page := call(t, c.URL(), ""); r.StatusCode != http.StatusOK || strings.Contains(string(page), "Test reef") ||
		!strings.HasPrefix(r.Header.Get("Content-Security-Policy"), "default-src 'none'") {
		t.Errorf("the page: %s, %v", r.Status, r.Header)
	}
	var service map[string]any
	_, text := call(t, c.URL()+"register_service", "")
	must(t, json.Unmarshal(text, &service))
	for _, field := range []string{"name", "description", "icon", "company", "version", "webpage", "api"} {
		if _, ok := service[field].(string); !ok || service["works_in_relative_paths"] != true {
			t.Errorf("%s, in %s", field, text)
		}
	}
}

func TestBeyondLoopbackItIsReachedByAddressOrItsOwnName(t *testing.T) {
	own, _ := os.Hostname()
	g := newGuard("a token", false, Options{Address: ":8642"})
	for host, want := range map[string]bool{"192.0.2.1:8642": true, "[2001:db8::1]:80": true, own + ".local": true, "other.example": false, "": false} {
		if g.ours(host) != want {
			t.Errorf("%q is ours: %v", host, !want)
		}
	}
}

func TestUnsafeOrMistakenSettingsAreRefused(t *testing.T) {
	short := filepath.Join(t.TempDir(), "short")
	must(t, os.WriteFile(short, []byte("reef\n"), 0o600))
	for _, try := range []struct {
		Options
		want string
	}{
		{Options{Address: ":8642"}, "needs --console-token"},
		{Options{Address: "0.0.0.0:8642"}, "needs --console-token"},
		{Options{Hosts: []string{"blueos.local"}}, "needs --console-token"},
		{Options{Address: "8642"}, "HOST:PORT"},
		{Options{Address: "localhost:99999"}, "HOST:PORT"},
		{Options{Hosts: []string{"http://blueos.local/"}}, "not a name"},
		{Options{TokenFile: short}, "does not hold a token"},
	} {
		if _, err := Open(try.Options, nil); err == nil || !strings.Contains(err.Error(), try.want) {
			t.Errorf("%+v: %v", try.Options, err)
		}
	}
}

func TestOnlyAPortThatWasAskedForMustBeFree(t *testing.T) {
	if l, err := net.Listen("tcp", DefaultAddress); err == nil { // or else it is taken already
		defer l.Close()
	}
	c, err := Open(Options{Log: quiet}, reef(30))
	must(t, err)
	defer c.Close()
	if r, _ := call(t, c.URL(), ""); r.StatusCode != http.StatusOK || !strings.HasPrefix(c.URL(), "http://127.0.0.1:") {
		t.Errorf("%s: %s", c.URL(), r.Status)
	}
	taken := strings.Trim(strings.TrimPrefix(c.URL(), "http:"), "/")
	if _, err := Open(Options{Address: taken}, nil); err == nil || !strings.Contains(err.Error(), taken) {
		t.Errorf("a second console on %s: %v", taken, err)
	}
	if said, err := (Options{Address: taken}).Probe(); err == nil {
		t.Errorf("the pre-dive check says that %s", said)
	}
}

func TestAConsoleThatIsOffTakesEveryCall(t *testing.T) {
	c, err := Open(Options{Address: Off}, nil)
	if c != nil || err != nil || c.Actions() != nil || c.MapWanted() != nil {
		t.Fatal(c, err)
	}
	c.Publish(View{})
	c.Say(Fine, "nothing")
	c.Settle(1, Refused, "")
	c.Close()
}
