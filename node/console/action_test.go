package console

import (
	"bytes"
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestAnActionActsOnceAndItsFateIsShown(t *testing.T) {
	s := reef(30)
	c := open(t, Options{}, s)
	c.Publish(underway(s))
	actions := taken(t, c)
	const log = `{"kind": "log", "leg": 7, "cover": [3, 1], "key": "a"}`
	first, again := fetch[ticket](t, c, "action", log), fetch[ticket](t, c, "action", log)
	fetch[ticket](t, c, "action", hold)
	a := <-actions
	if first.Fate != Sent || again.ID != first.ID || a.Leg != 7 || !slices.Equal(a.Cover, []float32{0.75, 0.25, 0}) || (<-actions).Kind != Hold {
		t.Errorf("%+v and %+v gave %+v", first, again, a)
	}
	c.Settle(a.ID, Refused, "no position")
	if all := fetch[state](t, c, "state", "").Tickets; len(all) != 2 || all[0].Fate != Refused || all[0].Why != "no position" || all[1].Fate != Sent {
		t.Errorf("%+v", all)
	}
}

func TestABadOrLateActionNeverReachesTheNode(t *testing.T) {
	s := reef(30)
	c := open(t, Options{}, s)
	c.Publish(underway(s))
	actions := taken(t, c)
	for body, want := range map[string]string{
		`{"kind": "arm"}`:                                     `refused: there is no action "arm"`,
		`{"kind": "start", "to": 2}`:                          "refused: that vehicle takes no orders",
		`{"kind": "look", "to": 1}`:                           "refused: that place is outside",
		`{"kind": "log"}`:                                     "refused: cover is",
		`{"kind": "log", "cover": [2, -1]}`:                   "refused: cover is",
		`{"kind": "log", "cover": [1, 1, 1, 1]}`:              "refused: cover is",
		`{"kind": "class", "class": " "}`:                     "refused: a class's name",
		`{"kind": "class", "class": "a\u001b"}`:               "refused: a class's name",
		`{"kind": "start", "to": 1, "boot": "an older node"}`: "expired: the page was out of date",
		fmt.Sprintf(`{"kind": "start", "to": 1, "boot": %q, "when": %d}`, c.boot, -11*time.Second): "expired: the page was out of date",
	} {
		if got := fetch[ticket](t, c, "action", body); !strings.HasPrefix(fmt.Sprintf("%s: %s", got.Fate, got.Why), want) {
			t.Errorf("%s: %+v", body, got)
		}
	}
	for _, body := range []string{"{", `{"knid": "hold"}`, `{"class": "` + strings.Repeat("a", 9000) + `"}`} {
		if r, _ := call(t, c.URL()+"api/action", body); r.StatusCode != http.StatusBadRequest {
			t.Errorf("%.20s: %s", body, r.Status)
		}
	}
	if len(actions) > 0 {
		t.Errorf("%+v got through", <-actions)
	}
}

func TestAnOrderThatTheNodeIsTooBusyForIsNotKeptForLater(t *testing.T) {
	t.Parallel()
	s := reef(30)
	c := open(t, Options{}, s)
	c.Publish(underway(s))
	if got := fetch[ticket](t, c, "action", hold); got.Fate != Expired {
		t.Errorf("%+v", got)
	}
	select {
	case a := <-c.Actions():
		t.Errorf("%+v was kept", a)
	default:
	}
}

func FuzzAction(f *testing.F) {
	for _, body := range []string{hold, `{"kind":"log","cover":[3e38,3e38,1e-45]}`, `{"kind":"class","class":"a  b"}`, `{"kind":"look","to":1,"at":{"X":330050,"Y":8375950}}`} {
		f.Add([]byte(body))
	}
	s := reef(30)
	f.Fuzz(func(t *testing.T, body []byte) {
		c := &Console{site: s, view: underway(s), actions: make(chan Action, 1)}
		r, w := httptest.NewRequest(http.MethodPost, "/", bytes.NewReader(body)), httptest.NewRecorder()
		r.Header.Set("Content-Type", "application/json")
		if c.serveAction(w, r); w.Code >= 500 {
			t.Fatal(w.Body)
		}
		if len(c.actions) > 0 {
			if a := <-c.actions; a.Kind == Log && !(math.Abs(float64(a.Cover[0]+a.Cover[1]+a.Cover[2])-1) < 1e-5) {
				t.Errorf("%+v", a)
			}
		}
	})
}
