GOLANGCI_VERSION := v2.15.0
GOLANGCI := bin/tools/golangci-lint-$(GOLANGCI_VERSION)
# CI sets this to -race.
RACE ?=

.PHONY: build ui generate test lint test-go test-browser test-agents bench fresh chromium

build:
	go build $(RACE) -o bin/easel .

ui: node_modules
	node ui/build.mjs

generate:
	go test ./internal/surface -run TestTypeScript -update

test: lint fresh test-go test-browser

lint: node_modules $(GOLANGCI)
	$(GOLANGCI) run
	GOOS=darwin go vet ./...
	GOOS=windows go vet ./...
	npm run --silent lint
	npm run --silent typecheck

# The committed bundle must be what the source builds.
fresh: node_modules
	rm -rf bin/dist && node ui/build.mjs bin/dist
	@diff -rq bin/dist ui/dist || { echo "ui/dist is stale: run 'make ui' and commit it"; exit 1; }

test-go: node_modules
	go test $(RACE) ./...

test-browser: build chromium
	npm run --silent e2e

# Real agents from npm, against a scripted model. ARGS filters the tests.
test-agents: build chromium
	e2e/agents/run $(ARGS)

# Easel beside its peers from npm. ARGS names one of runtime, page and scale.
bench: build chromium
	bench/run $(ARGS)

chromium: node_modules
	@e2e/install-chromium

node_modules: package-lock.json
	@command -v npm >/dev/null || { echo "The tests need Node.js 20 or later: https://nodejs.org"; exit 1; }
	npm ci --ignore-scripts
	@touch $@

$(GOLANGCI):
	GOBIN=$(abspath bin/tools) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_VERSION)
	mv bin/tools/golangci-lint $@
