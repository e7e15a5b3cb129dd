package console

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"reefnode/internal/need"
)

// tab is a page in Chromium, which a test touches and reads as a user would.
type tab struct {
	*testing.T
	ctx context.Context
}

// screens are in CSS pixels.
var screens = map[string][2]int64{"tablet": {1180, 820}, "tablet-upright": {820, 1180}, "phone": {375, 667}, "phone-sideways": {740, 360}}

// browse opens a URL. The test fails if the page throws, or breaks its own policy.
func browse(t *testing.T, url string) tab {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(need.Program(t, "chromium")), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, stop := context.WithTimeout(context.Background(), 5*time.Minute)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewContext(ctx)
	t.Cleanup(stop)
	b := tab{t, ctx}
	b.resize("tablet")
	messages, read := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(read)
		for m, err := range messages {
			if err == nil && (m.Type == chromedp.ConsoleError || m.Type == chromedp.ConsoleException) && !strings.HasPrefix(m.Text, "Failed to load resource") {
				t.Errorf("the browser says: %s", m.Text)
			}
		}
	}()
	t.Cleanup(func() { stop(); <-read })
	b.do(chromedp.Navigate(url))
	return b
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	must(b, chromedp.Do(b.ctx, steps...))
}

func (b tab) resize(screen string) {
	b.do(chromedp.EmulateViewport(screens[screen][0], screens[screen][1], chromedp.EmulateMobile, chromedp.EmulateTouch))
}

func evaluate[T any](b tab, format string, args ...any) T {
	b.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](fmt.Sprintf(format, args...)))
	must(b, err)
	return value
}

// until waits for an expression to be true.
func (b tab) until(format string, args ...any) {
	b.Helper()
	for began := time.Now(); !evaluate[bool](b, "Boolean("+format+")", args...); time.Sleep(50 * time.Millisecond) {
		if time.Since(began) > time.Minute {
			b.Fatalf("never true: %s\nThe page says:\n%s", fmt.Sprintf(format, args...), evaluate[string](b, "document.body.innerText"))
		}
	}
}

// sees waits for text to be shown in an element.
func (b tab) sees(selector, text string) {
	b.Helper()
	b.until("(e => e?.checkVisibility() && e.textContent.includes(%q))(document.querySelector(%q))", text, selector)
}

func (b tab) tap(selector string) {
	b.Helper()
	b.until("(e => e?.checkVisibility() && !e.disabled)(document.querySelector(%q))", selector)
	b.do(chromedp.Tap(chromedp.CSS(selector)))
}

func (b tab) press(keys string) { b.do(chromedp.KeyEvent(keys)) }

// fits checks on every screen that the buttons are all in view, uncovered, no
// smaller than so many pixels, and not cutting off their captions. It saves the
// screens in the folder that REEFNODE_SCREENSHOTS names, if any.
func (b tab) fits(name, buttons string, least int) {
	b.Helper()
	for screen, size := range screens {
		b.resize(screen)
		b.until("innerWidth === %d", size[0])
		misfits := evaluate[[]string](b, `[...document.querySelectorAll(%q)].filter(e => {
			const r = e.getBoundingClientRect(), hit = document.elementFromPoint(r.x + r.width / 2, r.y + r.height / 2);
			return !e.contains(hit) || Math.min(r.width, r.height) < %d || r.right > innerWidth || r.bottom > innerHeight || e.scrollWidth > e.clientWidth;
		}).map(e => e.textContent)`, buttons, least)
		if len(misfits) > 0 {
			b.Errorf("on a %s, these do not fit: %q", screen, misfits)
		}
		if dir := os.Getenv("REEFNODE_SCREENSHOTS"); dir != "" {
			time.Sleep(time.Second)
			file, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
			must(b, err)
			must(b, os.WriteFile(filepath.Join(dir, name+"-"+screen+".png"), file, 0o644))
		}
	}
	b.resize("tablet")
}

// broadcast publishes a view, as a live node does, for as long as there is one.
func broadcast(t *testing.T, c *Console, first View) *atomic.Pointer[View] {
	view := new(atomic.Pointer[View])
	view.Store(&first)
	go func() {
		for ; t.Context().Err() == nil; time.Sleep(100 * time.Millisecond) {
			if v := view.Load(); v != nil {
				c.Publish(*v)
			}
		}
	}()
	return view
}

// next returns the action that the page is about to send.
func (b tab) next(actions chan Action, kind Kind) Action {
	b.Helper()
	select {
	case a := <-actions:
		if a.Kind != kind {
			b.Fatalf("%+v came, and not %s", a, kind)
		}
		return a
	case <-time.After(time.Minute):
		b.Fatalf("no %s came. The page says:\n%s", kind, evaluate[string](b, "document.body.innerText"))
		return Action{}
	}
}
