GOLANGCI_VERSION := 2.12.2
GOLANGCI := bin/tools/golangci-lint-$(GOLANGCI_VERSION)
GORELEASER_VERSION := 2.11.2
GORELEASER := bin/tools/goreleaser-$(GORELEASER_VERSION)
GOVULNCHECK := golang.org/x/vuln/cmd/govulncheck@v1.11.0
# CI sets this to -race.
RACE ?=
# Skipping the optimizer halves the time to compile what is only checked.
UNOPTIMIZED := GOFLAGS="$$(go env GOFLAGS) '-gcflags=all=-N -l -dwarf=false'"

.PHONY: build ui generate test lint cross fresh test-go test-page test-browser test-faults test-agents fuzz vulncheck bench \
	pictures test-platforms test-apps test-conformance chromium bin/extras packages release test-packages

build:
	go build $(RACE) -o bin/easel .

ui: node_modules
	node ui/build.mjs

generate:
	go test ./internal/surface ./internal/page -run TestTypeScript -update

# Retakes the manual's pictures.
pictures: build chromium
	EASEL_SCREENSHOTS=docs/img npx playwright test e2e/pictures.spec.js

# Downloads overlap with compiling. The tests then have the machine to themselves.
test:
	$(MAKE) -j4 build chromium $(GOLANGCI)
	$(MAKE) -j2 lint cross fresh
	$(MAKE) test-page test-go test-browser

# The linter's cache holds absolute paths, so findings from another checkout would escape the rules that go by path.
lint: node_modules $(GOLANGCI)
	npm run --silent lint
	npm run --silent typecheck
	GOLANGCI_LINT_CACHE="$(CURDIR)/bin/lint-cache" $(UNOPTIMIZED) $(GOLANGCI) run --allow-parallel-runners

cross:
	$(UNOPTIMIZED) GOOS=darwin GOARCH=arm64 go build -o bin/cross/easel .
	$(UNOPTIMIZED) GOOS=darwin GOARCH=arm64 go vet ./...
	$(UNOPTIMIZED) GOOS=windows GOARCH=amd64 go build -o bin/cross/easel.exe .
	$(UNOPTIMIZED) GOOS=windows GOARCH=amd64 go vet ./...

# The committed bundle must be what the source builds.
fresh: node_modules
	rm -rf bin/dist && node ui/build.mjs bin/dist
	@diff -rq bin/dist ui/dist || { echo "ui/dist is stale: run 'make ui' and commit it"; exit 1; }

# The linter has vetted these. The fault suite measures memory, which the race detector would hide.
test-go: node_modules
	GORACE=atexit_sleep_ms=0 go test -vet=off $(RACE) . ./internal/...
	$(UNOPTIMIZED) go test -vet=off ./e2e/faults

# The page's logic, in Node.
test-page: node_modules
	rm -rf bin/ui-test && npm run --silent test

test-browser: build chromium
	@e2e/install-sshd
	npm run --silent e2e

# The fault suite at full size. SEED decides where the faults fall.
SEED ?= 1
test-faults: build chromium
	go test ./e2e/faults -v -count 1 -timeout 30m -long -seed $(SEED)
	EASEL_LONG=1 EASEL_SEED=$(SEED) npx playwright test e2e/clicks.spec.js

# Real agents from npm, against a scripted model. ARGS filters the tests.
test-agents: build chromium
	e2e/agents/run $(ARGS)

# Other browsers, and the Windows build. ARGS names some of firefox, webkit and wine.
test-platforms: build node_modules
	e2e/platforms/run $(ARGS)

# The official example servers of MCP Apps, from npm.
test-apps: build chromium
	e2e/apps/run $(ARGS)

# MCP's conformance suite, against the Go SDK's example server with and without `easel wrap`.
test-conformance: build
	e2e/conformance/run

FUZZTIME ?= 30s
fuzz:
	@git grep -o '^func Fuzz[A-Za-z]*' -- '*_test.go' | while IFS=': ' read -r file _ name; do \
		go test "./$${file%/*}" -run '^$$' -fuzz "^$$name\$$" -fuzztime $(FUZZTIME) || exit; done

# It needs vuln.go.dev, which is why `make test` leaves it out.
vulncheck:
	go run $(GOVULNCHECK) ./...

# Easel, built as for a release, beside its peers from npm. ARGS names some of the parts that bench/run lists.
bench: chromium
	CGO_ENABLED=0 go build -trimpath -ldflags '-s -w' -o bin/easel .
	bench/run $(ARGS)

# Archives, npm packages, a Homebrew cask, an MCP bundle and server.json, in bin/release. It publishes nothing.
# PLATFORMS, such as "linux/amd64 darwin/arm64", builds only those.
PLATFORMS ?=
ALL_PLATFORMS := $(foreach os,linux darwin windows,$(os)/amd64 $(os)/arm64)
packages: $(GORELEASER)
	$(if $(filter-out $(ALL_PLATFORMS),$(PLATFORMS)),$(error PLATFORMS takes some of: $(ALL_PLATFORMS)))
	EASEL_PLATFORMS="$(PLATFORMS)" $(GORELEASER) release --clean --snapshot
	go run ./packaging

# The same for the tag that is checked out, with the archives uploaded to a draft release on GitHub.
release: $(GORELEASER)
	EASEL_PLATFORMS= $(GORELEASER) release --clean
	go run ./packaging

# Installs this platform's packages, and HEAD by `go install`, outside the checkout.
test-packages: chromium
	$(MAKE) packages PLATFORMS="$(or $(PLATFORMS),$(shell go env GOHOSTOS)/$(shell go env GOHOSTARCH))"
	node --test packaging/install.test.js

# What a release's archive holds beside the binary.
bin/extras: build node_modules
	mkdir -p $@
	.ci/notices >$@/NOTICES.txt
	for shell in bash zsh fish; do bin/easel completion $$shell >$@/easel.$$shell || exit; done
	bin/easel completion powershell >$@/easel.ps1

chromium: node_modules
	@e2e/install-chromium

node_modules: package-lock.json
	@command -v npm >/dev/null || { echo "The tests need Node.js 20 or later: https://nodejs.org"; exit 1; }
	npm ci --ignore-scripts
	@touch $@

$(GOLANGCI):
	.ci/install-tool golangci-lint github.com/golangci/golangci-lint/v2/cmd/golangci-lint $(GOLANGCI_VERSION) $@

$(GORELEASER):
	.ci/install-tool goreleaser github.com/goreleaser/goreleaser/v2 $(GORELEASER_VERSION) $@
