package ramses

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const ini = "IDDevice = SAM_1\nDarkPixelStart = 237\nDarkPixelStop = 254\nc0s = 300\nc1s = 3\nc2s = 0\nc3s = 0\n"

func dat(name, kind string) string {
	text := fmt.Sprintf("IDDevice = %s\r\nIDDataTypeSub1 = %s\r\n[DATA]\r\n", name, kind)
	for row := range 255 {
		text += fmt.Sprintf(" %d 0.5 +NAN 0\r\n", row)
	}
	return text
}

func TestBadFactoryFilesAreNamed(t *testing.T) {
	back := dat("SAM_1", "BACK")
	for _, c := range []struct{ file, text, want string }{
		{"CalAQ_SAM_1.dat", "\ufeff" + dat("SAM_1", "CAL"), "<nil>"},
		{"CalAQ_SAM_1.dat", dat("SAM_2", "CAL"), "CalAQ_SAM_1.dat: it is not a CAL file of SAM_1"},
		{"Back_SAM_1.dat", back[:len(back)/2], "rows of data"},
		{"Back_SAM_1.dat", strings.Replace(back, " 7 0.5", " 7 0,5", 1), `pixel 7: "0,5" is not a number`},
		{"Back_SAM_1.dat", strings.Replace(back, " 7 0.5 +NAN 0\r\n", "", 1), "pixel 7 is missing"},
		{"SAM_1.ini", back, "no number for DarkPixelStart"},
		{"SAM_1.ini", ini + "DarkPixelStart = 251", "dark pixels"},
		{"SAM_1.ini", ini + "Reverse = 1", "reversed"},
	} {
		dir := t.TempDir()
		for _, file := range [][2]string{{"SAM_1.ini", ini}, {"Back_SAM_1.dat", back}, {c.file, c.text}} {
			if err := os.WriteFile(filepath.Join(dir, file[0]), []byte(file[1]), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if _, err := ReadFactory(filepath.Join(dir, "SAM_1.ini")); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

func TestARefusalIsReportedAndRetried(t *testing.T) {
	d := New(9600)
	d.Tick(0)
	first, _ := d.Outgoing()
	d.Receive(0, append([]byte("junk"), Seal([]byte{unit, Read | exception, 2})...))
	d.Tick(time.Second / 2)
	if again, _ := d.Outgoing(); !bytes.Equal(first, again) || d.Report.Skipped != 4 || !strings.Contains(d.Report.Problem, "exception 2") {
		t.Errorf("sent % x; %+v", again, d.Report)
	}
}

func FuzzSheet(f *testing.F) {
	f.Add(ini + dat("SAM_1", "BACK"))
	f.Fuzz(func(t *testing.T, text string) {
		s := parseSheet(text)
		if d, err := s.device(); err == nil && (d.Masked[0] < 0 || d.Masked[1] > Pixels || len(d.Wavelengths) != Pixels) {
			t.Fatalf("accepted %+v", d)
		}
		if values, err := s.column(2, 1); err == nil && len(values) != Pixels {
			t.Fatalf("%d values", len(values))
		}
	})
}

// Each byte of the script chooses what meets the next request: the raw input,
// or a well-sealed answer that is filled with it.
func FuzzDriver(f *testing.F) {
	f.Add([]byte{1, 1, 1, 2, 3, 1, 1, 1, 0, 1}, []byte{1, 3, 2, 0, 0})
	f.Fuzz(func(t *testing.T, script, data []byte) {
		d := New(9600)
		for i, choice := range script {
			now := time.Duration(i) * 300 * time.Millisecond
			d.Tick(now)
			d.Outgoing()
			answer := data
			if r := d.request; choice%4 != 0 && r.function == Write {
				answer = r.bytes()
			} else if choice%4 != 0 {
				words := make([]byte, 2*r.value)
				if choice%4 != 3 {
					copy(words, data)
				}
				answer = Seal(append([]byte{unit, Read, byte(len(words))}, words...))
			}
			for _, frame := range d.Receive(now, answer) {
				if len(frame.Counts) != Pixels || frame.Exposure <= 0 || frame.Age < 0 {
					t.Fatalf("%d counts, exposure %v, age %v", len(frame.Counts), frame.Exposure, frame.Age)
				}
			}
			if len(d.held) > 255 {
				t.Fatalf("it holds %d bytes", len(d.held))
			}
		}
	})
}
