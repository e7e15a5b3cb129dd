package port

import (
	"strings"
	"testing"
)

func TestGoodURLs(t *testing.T) {
	for url, want := range map[string]address{
		"serial:/dev/ttyUSB0:115200": {"serial", "/dev/ttyUSB0", 115200},
		"serial:COM3:9600":           {"serial", "COM3", 9600},
		"serial:/dev/serial/by-path/pci-0000:00:14.0-usb-0:2:1.0:57600": {"serial", "/dev/serial/by-path/pci-0000:00:14.0-usb-0:2:1.0", 57600},
		"tcp:localhost:5777":        {"tcp", "localhost:5777", 0},
		"tcp-listen:127.0.0.1:5760": {"tcp-listen", "127.0.0.1:5760", 0},
		"udp:[::1]:14550":           {"udp", "[::1]:14550", 0},
		"udp-listen:127.0.0.1:1":    {"udp-listen", "127.0.0.1:1", 0},
		"pty:a:b":                   {"pty", "a:b", 0},
	} {
		if got, err := parse(url); got != want || err != nil {
			t.Errorf("%s: got %v, %v", url, got, err)
		}
	}
}

func TestBadURLsShowTheRightForm(t *testing.T) {
	for form, urls := range map[string][]string{
		"or pty:PATH":                {"", "/dev/ttyUSB0", "udpin:127.0.0.1:14550"},
		"serial:DEVICE:BAUD, such":   {"serial:/dev/ttyUSB0", "serial:COM3:fast", "serial::9600", "serial:COM3:0"},
		"want tcp:HOST:PORT":         {"tcp:5760", "tcp://localhost:5760", "tcp:localhost:70000", "tcp:localhost:0"},
		"want udp-listen:HOST:PORT":  {"udp-listen::14550"},
		"want pty:PATH, such as pty": {"pty:"},
	} {
		for _, url := range urls {
			if err := Check(url); err == nil || !strings.Contains(err.Error(), form) {
				t.Errorf("%q: got %v, want a mention of %s", url, err, form)
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("serial:a:b:9600")
	f.Add("udp:[::1]:1")
	f.Fuzz(func(t *testing.T, url string) {
		a, err := parse(url)
		if err != nil && strings.Contains(err.Error(), "\n") {
			t.Fatalf("error of more than one line: %v", err)
		}
		if err == nil && (a.target == "" || !strings.HasPrefix(url, a.scheme+":"+a.target)) {
			t.Fatalf("%q parsed as %v", url, a)
		}
	})
}
