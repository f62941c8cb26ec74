# `make demo`, `make test` and `make install` need only Go. The other targets take
# their programs from PATH, or install them from conda-forge with micromamba.

export ES_SERVICES_TOOLS ?= $(HOME)/.cache/kubectl-es-services/tools

PLUGIN := bin/kubectl-es_services

# The latest tag, less its v. A clone without one builds 0.0.0.
export RELEASE_VERSION ?= $(patsubst v%,%,$(shell git describe --tags --match 'v[0-9]*' 2>/dev/null || echo v0.0.0-dev))
# Where the archives will be downloaded from. The project has no public home yet.
DOWNLOAD_BASE ?= https://downloads.invalid/es-services/v$(RELEASE_VERSION)

LDFLAGS := -X main.version=v$(RELEASE_VERSION)

# $(call tool,NAME,VERSION) is the path of a program.
tool = $$(sh .ci/tool $(1) $(2))

.PHONY: build demo install test e2e e2e-node e2e-operator bench fuzz lint generate dist krew-install clean

build:
	go build -ldflags '$(LDFLAGS)' -o $(PLUGIN) ./cmd/kubectl-es_services

demo: build
	$(PLUGIN) explain -f testdata/demo.yaml --fail-on none
	@echo
	$(PLUGIN) versions -f testdata/demo.yaml -n upgrade

install:
	go install -ldflags '$(LDFLAGS)' ./cmd/kubectl-es_services

test:
	go test ./...

e2e:
	go test -tags e2e -count=1 -timeout 30m ./plugin/e2e $(ARGS)

# A whole cluster with a kubelet, sealed in namespaces of its own. ONLY=probe runs one subtest.
e2e-node:
	@[ "$$(id -u)" = 0 ] && command -v apt-get >/dev/null || { echo 'make e2e-node needs root on Debian or Ubuntu'; exit 1; }
	go test -tags e2e,node -count=1 -timeout 40m -run '^TestNode$$/$(ONLY)' ./plugin/e2e $(ARGS)

# The real ECK operator on such a cluster. The first run compiles it, which takes about four minutes.
e2e-operator:
	go test -tags e2e,node -count=1 -timeout 45m -run '^TestOperator$$/$(ONLY)' ./plugin/e2e $(ARGS)

bench:
	go test -tags e2e,bench,node -count=1 -timeout 30m -v -run TestBenchmark ./plugin/e2e $(ARGS)

fuzz:
	go test -run '^$$' -fuzz FuzzRead -fuzztime 2m -fuzzminimizetime 10x ./pkg/internal/source/files

lint:
	@unformatted=$$(gofmt -l .); [ -z "$$unformatted" ] || { echo "run gofmt on: $$unformatted"; exit 1; }
	go build ./...
	go vet -tags e2e,bench,node ./...
	"$(call tool,golangci-lint,2.12.2)" run
	"$(call tool,actionlint)" .github/workflows/*.yaml

# Rewrites the golden files, the samples in the manual and its generated pages.
generate:
	go test ./plugin ./pkg/internal/model/kinds -count=1 -run 'Golden|Manual|Page' -update

# GoReleaser cannot archive a single target, so TARGETS is written into a copy of its configuration.
dist:
	@mkdir -p bin
	sed '$(if $(TARGETS),s/targets: .*/targets: [$(TARGETS)]/)' .goreleaser.yaml >bin/goreleaser.yaml
	"$(call tool,goreleaser,2.11.2)" release --snapshot --clean --config bin/goreleaser.yaml
	go run ./krew -dist dist -version v$(RELEASE_VERSION) -base '$(DOWNLOAD_BASE)'

krew-install:
	@kubectl krew version >/dev/null || { echo 'krew is not installed; make install needs only Go'; exit 1; }
	$(MAKE) dist TARGETS=$$(go env GOHOSTOS)_$$(go env GOHOSTARCH)
	@# Over an earlier build, krew installs nothing and still exits 0.
	@[ ! -e "$${KREW_ROOT:-$$HOME/.krew}/receipts/es-services.yaml" ] || kubectl krew uninstall es-services
	kubectl krew install --manifest dist/es-services.yaml --archive $$(ls dist/*.tar.gz dist/*.zip 2>/dev/null)

clean:
	rm -rf bin dist
