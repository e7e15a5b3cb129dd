package sim_test

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"reefnode/node/console"
	"reefnode/node/survey"
	"reefnode/sim"
	"reefnode/sim/demo"
)

func TestWatchingChangesNothing(t *testing.T) {
	t.Parallel()
	o := sim.Options{Scene: must(demo.Generate(t.Context(), t.TempDir(), 4, 24)), Mission: survey.DefaultMission(), Out: filepath.Join(t.TempDir(), "out")}
	o.Mission.Distance, o.Overwrite = 300, true
	taken := must(net.Listen("tcp", "127.0.0.1:0"))
	w := sim.Watching{Console: &console.Options{Address: taken.Addr().String(), Log: slog.New(slog.DiscardHandler)}, Speedup: 150}
	if _, err := w.Run(t.Context(), o); err == nil || !strings.Contains(err.Error(), w.Console.Address) {
		t.Errorf("on a port that is taken: %v", err)
	}
	taken.Close()

	ctx, stop := context.WithCancel(t.Context())
	layers := make(chan int)
	go func() {
		drawn := 0
		for ; ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
			if r, err := http.Get("http://" + w.Console.Address + "/api/layer?name=uncertainty"); err == nil {
				if r.Body.Close(); r.StatusCode == http.StatusOK {
					drawn++
				}
			}
		}
		layers <- drawn
	}()
	watched := must(w.Run(t.Context(), o))
	stop()
	if drawn, alone := <-layers, must(sim.Run(t.Context(), o)); drawn == 0 || !reflect.DeepEqual(watched, alone) {
		t.Errorf("with %d layers drawn:\n%+v\nand with none:\n%+v", drawn, watched, alone)
	}
}
