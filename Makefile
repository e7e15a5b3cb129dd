# Only Go and make are needed, except where a target says otherwise.
export CGO_ENABLED := 0

# The public data that some tests and the benchmarks read.
export REEFNODE_DATA ?= $(abspath ../shared/data)

# For bench: a Python with the peers that docs/development.md lists, and which
# measurements to run (all, if empty).
PYTHON ?= python3
ONLY ?=

# For dist. BlueOS on a Raspberry Pi 4 is 32-bit arm.
PLATFORMS ?= linux-amd64 linux-arm64 linux-arm windows-amd64 darwin-amd64 darwin-arm64
NFPM ?= go run github.com/goreleaser/nfpm/v2/cmd/nfpm@v2.48.0

# Without symbols the binary is a third smaller, and a panic still has its stack.
BUILD := go build -trimpath -ldflags='-s -w'

.PHONY: build demo dist test test-ort race test-arm64 lint bench

build:
	$(BUILD) -o bin/ ./cmd/reefnode

demo: build
	bin/reefnode demo

# A release is stamped with its tag or commit, whatever the machine's GOFLAGS say.
dist: BUILD += -buildvcs=auto
dist: build
	rm -rf dist && mkdir -p dist/completions
	for shell in bash zsh fish powershell; do bin/reefnode completion $$shell > dist/completions/reefnode.$$shell || exit; done
	for p in $(PLATFORMS); do \
	  export GOOS=$${p%-*} GOARCH=$${p#*-}; \
	  $(BUILD) -o dist/reefnode-$$p$$(go env GOEXE) ./cmd/reefnode || exit; \
	done
	for arch in amd64 arm64; do \
	  ARCH=$$arch VERSION=$$(bin/reefnode version | awk '{print $$2 ~ /^v/ ? $$2 : "0.0.0"}') \
	  $(NFPM) package --config packaging/nfpm.yaml --packager deb --target dist/ || exit; \
	done
	cp packaging/blueos/Dockerfile packaging/reefnode.toml dist/

test:
	@test -d "$(REEFNODE_DATA)" || echo "No public data in REEFNODE_DATA: the tests that read it will skip."
	@command -v gdalinfo >/dev/null || echo "No gdal-bin: the tests that use it will skip."
	go test -timeout 30m ./...

# Needs a C compiler, and ONNX Runtime's shared library in REEFNODE_ORT_LIBRARY.
test-ort:
	CGO_ENABLED=1 go test -tags ort ./models/onnx

# Needs a C compiler.
race:
	CGO_ENABLED=1 go test -race -timeout 30m ./drivers/... ./node/... ./estimator/... ./models/internal/... ./site/raster ./prepare ./report

# Needs qemu-user-static, which is slow: it takes the packages that have assembly,
# lean on it, or lay out bytes. .ci/packages runs the whole binary.
test-arm64:
	GOARCH=arm64 go vet ./...
	GOARCH=arm64 go test -exec qemu-aarch64-static ./internal/vec ./estimator/gp ./models/internal/... ./models/onnx \
	  ./site ./site/geo ./node/survey ./node/loop

# Needs golangci-lint, ruff, mypy and npm.
lint:
	@unformatted=$$(gofmt -l .); test -z "$$unformatted" || { echo "gofmt: $$unformatted"; exit 1; }
	go vet ./...
	golangci-lint run
	cd bench && go vet ./... && golangci-lint run && ruff check && ruff format --check && mypy
	cd node/console && npm ci --no-audit --no-fund && npm run lint
	cd examples && ruff check --line-length 120 && ruff format --check --line-length 120 && mypy --strict .
	for peer in drivers/spectrometer/ramses drivers/nmea models/classify; do \
	  (cd $$peer/testdata && ruff check --line-length 120 && mypy --strict --ignore-missing-imports .) || exit; \
	done

bench: build
	cd bench && go run . -python $(PYTHON) -data $(abspath $(REEFNODE_DATA)) $(ONLY)
