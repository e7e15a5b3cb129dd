module reefnode/bench

go 1.26.0

require (
	gonum.org/v1/gonum v0.18.0
	reefnode v0.0.0
)

require (
	codeberg.org/sbinet/npyio v0.14.0 // indirect
	github.com/blackjack/webcam v0.6.2 // indirect
	github.com/bluenviron/gomavlib/v3 v3.3.5 // indirect
	github.com/creack/pty v1.1.24 // indirect
	github.com/gen2brain/jpegn v0.4.2 // indirect
	github.com/klauspost/compress v1.20.5 // indirect
	github.com/mattn/go-shellwords v1.0.17 // indirect
	github.com/nlpodyssey/gopickle v0.3.0 // indirect
	github.com/paulmach/orb v0.15.0 // indirect
	github.com/yalue/onnxruntime_go v1.27.0 // indirect
	go.bug.st/serial v1.8.0 // indirect
	go.etcd.io/bbolt v1.5.1 // indirect
	go.mongodb.org/mongo-driver/v2 v2.5.0 // indirect
	golang.org/x/image v0.48.0 // indirect
	golang.org/x/sync v0.25.0 // indirect
	golang.org/x/sys v0.50.0 // indirect
	golang.org/x/term v0.47.0 // indirect
	golang.org/x/text v0.44.0 // indirect
	golang.org/x/tools v0.52.0 // indirect
	google.golang.org/protobuf v1.36.12 // indirect
)

replace reefnode => ../
