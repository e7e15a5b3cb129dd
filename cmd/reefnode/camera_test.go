//go:build unix

package main

import (
	"bytes"
	"context"
	"encoding/binary"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"reefnode/report"
	"reefnode/report/inspect"
	"reefnode/sim"
	"reefnode/sim/demo"
	"reefnode/sim/seabed"
	"reefnode/site/geo"
)

// cameraReef has a classifier in m.onnx, and a site with neither models nor classes.
func cameraReef(t *testing.T) (scene sim.Scene, in func(string) string) {
	dir := t.TempDir()
	in = func(name string) string { return filepath.Join(dir, name) }
	scene = must(demo.Generate(t.Context(), dir, 4, 16))
	must(0, seabed.New([]string{"coral", "algae", "sand"}).WriteLabelled(in("labelled"), 12, 1))
	reefnode[any](t, "train", "photos", in("labelled"), "--points", in("labelled/points.csv"), "--balance", "none", "--out", in("m.onnx"))
	reefnode[any](t, "prepare", "--prior", in("prior.tif"), "--depth", in("depth.tif"), "--boundary", in("boundary.geojson"), "--out", in("bare.site"))
	return scene, in
}

func TestCameraSurveyOverRealPorts(t *testing.T) {
	t.Parallel()
	scene, in := cameraReef(t)
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	udp, tcp := must(net.ListenPacket("udp", "127.0.0.1:0")), must(net.Listen("tcp", "127.0.0.1:0"))
	autopilot, camera := udp.LocalAddr().String(), "http://"+tcp.Addr().String()
	udp.Close()
	tcp.Close()
	hil := start(ctx, t, "armed in GUIDED", "hil", scene.Site, "--truth-cover", scene.TruthCover, "--start", scene.Start.String(),
		"--autopilot", "udp-listen:"+autopilot, "--camera", camera, "--speedup", "40", "--lockstep")
	defer hil.Wait() //nolint:errcheck // it is killed
	defer cancel()
	flags := []string{in("bare.site"), "--survey", in("dive.db"), "--autopilot", "udp:" + autopilot, "--distance", "250", "--clock", "autopilot"}

	lines, _ := exec.Command("reefnode", slices.Concat([]string{"check"}, flags, []string{"--camera", camera + "/thumbnail", "--photo-every", "15"})...).Output()
	if !strings.Contains(string(lines), "pass  camera        256 x 192 pixels") {
		t.Errorf("check says:\n%s", lines)
	}

	// It is stopped and resumed on deck, and then flown.
	run := slices.Concat([]string{"run"}, flags, []string{"--camera", camera})
	first := start(ctx, t, "photos are kept", run...)
	for kept := 0; kept < 3 && ctx.Err() == nil; time.Sleep(20 * time.Millisecond) {
		kept = len(must(filepath.Glob(in("dive.photos/[0-9a-f]*.jpg"))))
	}
	must(0, first.Process.Signal(os.Interrupt))
	must(0, first.Wait())
	end := reefnode[inspect.Progress](t, append(run, "--auto-start")...)
	if end.EndReason != "distance budget spent" || end.Photos < 10 || end.Photos != end.Samples {
		t.Fatalf("it ended at %+v", end)
	}
	got := reefnode[report.Summary](t, "export", in("dive.db"), "--image-model", in("m.onnx"), "--out", in("map"))
	if got.Photos+end.Skipped["camera: photos that could not be kept"] != end.Photos || got.Warning != "" || len(got.Totals) != 3 {
		t.Errorf("of %+v it mapped %+v", end, got)
	}
}

// withGPS gives a JPEG the EXIF of a place south and east.
func withGPS(file []byte, at geo.LatLon) []byte {
	type entry struct {
		Tag, Type    uint16
		Count, Value uint32
	}
	exif := []byte("Exif\x00\x00II*\x00")
	for _, part := range []any{
		uint32(8), uint16(1), entry{0x8825, 4, 1, 26}, uint32(0),
		uint16(4), []entry{{1, 2, 2, 'S'}, {2, 5, 3, 80}, {3, 2, 2, 'E'}, {4, 5, 3, 104}}, uint32(0),
		[]uint32{13, 1, 30, 1, uint32((-at.Lat - 13.5) * 3600e4), 1e4}, []uint32{153, 1, 0, 1, uint32((at.Lon - 153) * 3600e4), 1e4},
	} {
		exif = must(binary.Append(exif, binary.LittleEndian, part))
	}
	return slices.Concat(file[:2], []byte{0xFF, 0xE1, 0, byte(len(exif) + 2)}, exif, file[2:])
}

func TestMapPlacesPhotosByTheirExif(t *testing.T) {
	t.Parallel()
	scene, in := cameraReef(t)
	sand := seabed.JPEG(seabed.New([]string{"coral", "algae", "sand"}).Draw([]float32{0, 0, 1}, 2, rand.New(rand.NewPCG(1, 1))).RGBA)
	placed := withGPS(sand, scene.Start)
	must(0, os.Mkdir(in("card"), 0o777))
	for name, file := range map[string][]byte{"a.JPG": placed, "b.jpg": sand, "c.jpg": placed[:2000], "d.jpg": withGPS(sand, geo.LatLon{Lat: -13.9, Lon: 153.1})} {
		must(0, os.WriteFile(in("card/"+name), file, 0o666))
	}
	got := reefnode[report.Summary](t, "map", in("bare.site"), "--photos", in("card"), "--image-model", in("m.onnx"), "--out", in("map"))
	row := strings.Split(string(bytes.Split(must(os.ReadFile(in("map/photos.csv"))), []byte("\n"))[1]), ",")
	if at := must(geo.ParseLatLon(row[1] + "," + row[2])); row[0] != "a.JPG" || at.String() != scene.Start.String() || row[5] < "0.9" || len(got.Rejected) != 3 {
		t.Errorf("got %v, and %+v", row, got)
	}
}
