package sim_test

import (
	"context"
	"encoding/json"
	"log/slog"
	"net"
	"net/http"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"reefnode/node"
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

func TestAPeerIsShownWithItsPlanUntilItIsCutOff(t *testing.T) {
	t.Parallel()
	mission := survey.DefaultMission()
	mission.Distance = 3000
	fleet := must(sim.NewFleet(reef(), reef().Track[0], mission, sim.Company{Vehicles: 2, BitRate: 1000, Partitions: []sim.Partition{must(sim.ParsePartition("1@2m+1h"))}}))
	defer fleet.Close()
	first, second := fleet.Flights[0], fleet.Flights[1]
	c := must(console.Open(console.Options{Address: "127.0.0.1:0", Log: slog.New(slog.DiscardHandler)}, first.World.Site))
	defer c.Close()
	watcher := node.Watch(c, first.Core, mission)
	viewAt := func(when time.Duration) (peer console.Member, link console.Device) {
		for fleet.Now < when {
			fleet.Step()
		}
		watcher.Show()
		r := must(http.Get(c.URL() + "api/state"))
		defer r.Body.Close()
		var v console.View
		must(0, json.NewDecoder(r.Body).Decode(&v))
		return v.Members[1], v.Devices[len(v.Devices)-1]
	}
	peer, link := viewAt(2 * time.Minute)
	if peer.Name != "vehicle 2" || peer.Stale || peer.At.Distance(second.Core.Status().At) > 40 || len(peer.Plan) == 0 || link.Level != console.Fine {
		t.Errorf("in touch: %+v, %+v", peer, link)
	}
	if peer, link = viewAt(12 * time.Minute); !peer.Stale || peer.Age < 10*time.Minute || link.Level != console.Warning {
		t.Errorf("cut off: %+v, %+v", peer, link)
	}
}
