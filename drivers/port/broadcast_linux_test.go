package port

import (
	"fmt"
	"net"
	"testing"
	"time"
)

func TestEveryMemberHearsABroadcast(t *testing.T) {
	spare, err := net.ListenPacket("udp4", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer spare.Close() // which keeps the port's number ours
	var members [3]*Port
	for i := range members {
		if members[i], err = Open(fmt.Sprint("udp-broadcast:127.255.255.255:", spare.LocalAddr().(*net.UDPAddr).Port), nil); err != nil {
			t.Fatal(err)
		}
		defer members[i].Close()
	}
	members[0].Send([]byte("hello"))
	for i, m := range members {
		select {
		case chunk := <-m.Received():
			if string(chunk.Data) != "hello" {
				t.Errorf("member %d hears %q", i, chunk.Data)
			}
		case <-time.After(time.Minute):
			t.Fatalf("member %d hears nothing", i)
		}
	}
}
