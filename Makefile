GOLANGCI_VERSION := v2.12.2
GOLANGCI := .tools/golangci-lint-$(GOLANGCI_VERSION)/golangci-lint
ACTIONLINT_VERSION := v1.7.12
ACTIONLINT := .tools/actionlint-$(ACTIONLINT_VERSION)/actionlint
GORELEASER_VERSION := v2.17.0
GORELEASER := .tools/goreleaser-$(GORELEASER_VERSION)/goreleaser
NPM12_VERSION := 12.2.3
NPM12 := .tools/npm-$(NPM12_VERSION)/node_modules/.bin/npm
MODULES := node_modules/.package-lock.json
GENERATED := browser/script/src/wire.gen.ts browser/script/src/viewer/wire.gen.ts browser/script/dist browser/internal/live/dist browser/chrome/extension browser/webext/extension agent/internal/node/sdk.gen.mjs schema/schema.gen.json sdk-ts/src/protocol.gen.ts docs/protocol.md docs/engines.md

# Every Go command here builds as the release does, so they share one compiled copy of each package.
export CGO_ENABLED := 0
export GOFLAGS += -trimpath -tags=nethttpomithttp2
RACE := CGO_ENABLED=1 GOGC=300 go
# A linter takes minutes to compile, so with micromamba, conda-forge's build of the same version is used.
FROM_CONDA = { command -v micromamba && micromamba create -qy -p $(CURDIR)/$(@D)/env -c conda-forge $(@F)=$(1:v%=%) && ln -s env/bin/$(@F) $@; }
# Most of a tool's packages are linters that are switched off. Optimising them costs more than it saves.
INSTALL_TOOL := GOGC=400 nice -n 19 go install -ldflags '-s -w' -gcflags 'github.com/...=-N -l -dwarf=false'
UNIT_TESTS := $(wildcard browser/script/test/*.test.mjs)
# The folders of the packages that have files for some systems alone. The others are the same everywhere.
PER_SYSTEM := '{{if .IgnoredGoFiles}}{{.Dir}}{{end}}'
GO_API := $(CURDIR)/test/fixtures/release/go-api.txt

.PHONY: check measure apidiff record-release test-setup test-run test-static test-warm
.PHONY: build sdk generate fresh lint test demo pack dist release trial trial-npm12 apps bench soak native arm64 wine

build:
	go build -ldflags '-s -w' -o bin/ ./cmd/webskiff

sdk: $(MODULES)
	npx tsc -p sdk-ts

generate: $(MODULES)
	go generate ./schema ./browser/internal/pagewire ./browser/internal/live ./browser/script ./cmd/webskiff

fresh: $(MODULES)
	@before=$$(find $(GENERATED) -type f | sort | xargs cksum) && $(MAKE) -s generate && \
	[ "$$before" = "$$(find $(GENERATED) -type f | sort | xargs cksum)" ] || \
	{ echo "Generated files were stale. They are fresh now: commit them." >&2; exit 1; }

lint: sdk $(GOLANGCI) $(ACTIONLINT)
	npx biome ci --colors=off --error-on-warnings
	npx tsc -p browser/script
	npx tsc -p browser/script/extension
	npx tsc -p browser/script/webext
	npx tsc -p sdk-ts --noEmit
	npx tsc -p examples
	npx tsc -p npm
	npx tsc -p bench
	shellcheck .ci/run *.sh scripts/*.sh skills/webskiff/install.sh
	$(ACTIONLINT) .github/workflows/*.yml
	GOGC=300 GOOS=linux $(GOLANGCI) run
	for os in darwin windows; do GOGC=300 GOOS=$$os $(GOLANGCI) run $$(GOOS=$$os go list -f $(PER_SYSTEM) ./...) || exit 1; done
	cd scripts/apicheck && $(CURDIR)/$(GOLANGCI) run

# No browser starts here: a Go test that needs one skips itself under -short. The linter runs vet.
check: $(if $(UNIT_TESTS),$(MODULES))
	go test -vet=off -short ./...
	$(if $(UNIT_TESTS),node --test --test-reporter=spec $(UNIT_TESTS))

# Measures the pages of the page script's unit tests again. With ALL=--all, also those that have not changed.
measure: generate build sdk
	node browser/script/test/support/record.mjs $(ALL)

apidiff:
	go -C scripts/apicheck test .
	go -C scripts/apicheck run . $(CURDIR) $(GO_API)

record-release: build sdk
	go -C scripts/apicheck run . -write $(CURDIR) $(GO_API)
	node test/support/record-release.mjs .

# Browser tests wait much of the time. Compilers and linters run beside them, on the processor time that is left.
test:
	$(MAKE) -j4 test-run test-static test-warm

test-setup:
	scripts/system-deps.sh test
	$(MAKE) -j1 fresh build sdk

# The processors are idle while packages are fetched.
test-warm:
	nice -n 19 env $(RACE) build -race net/http testing

test-run: test-setup
	$(MAKE) check
	node --test --test-concurrency=3 --test-reporter=spec test/*.test.mjs
	$(RACE) test -vet=off -race ./...

test-static: test-setup $(GOLANGCI) $(ACTIONLINT)
	nice -n 19 env $(RACE) build -race ./...
	nice -n 19 $(MAKE) -j1 -o sdk apidiff lint

# The conformance suite again, in an attached Chrome, through the relay and over WebSocket.
.PHONY: routes
routes: build sdk
	scripts/system-deps.sh test
	EVERY_ROUTE=1 node --test --test-concurrency=1 --test-reporter=spec test/chrome.test.mjs test/listen.test.mjs

# The live view, as a person uses it, on each engine. With SHOTS=DIR, it also keeps pictures.
.PHONY: live
live: build sdk
	scripts/system-deps.sh test
	for engine in auto chrome; do WEBSKIFF_ENGINE=$$engine node --test --test-concurrency=1 --test-reporter=spec test/live/*.test.mjs || exit 1; done

# Browsers on a real Selenium Grid, which needs Java 17 and Maven.
.PHONY: grid
grid: build sdk .tools/selenium
	node --test --test-reporter=spec test/reach/grid.test.mjs

# The extension for Safari and Firefox, in a real Firefox.
.PHONY: firefox
firefox: build sdk
	scripts/system-deps.sh firefox
	node --test --test-reporter=spec test/reach/firefox.test.mjs

.tools/selenium: test/reach/pom.xml
	scripts/system-deps.sh grid
	rm -rf $@
	mvn -q -B -f $< dependency:copy-dependencies -DoutputDirectory=$(CURDIR)/$@

demo: build sdk
	scripts/system-deps.sh
	node demo/demo.mjs

# Tarballs of another platform or version would fail `npm install dist/npm/*.tgz`.
pack: build sdk
	rm -rf dist/npm
	node npm/pack.mjs

dist: sdk $(GORELEASER)
	$(GORELEASER) check
	SNAPSHOT_VERSION=$$(node -p 'require("./sdk-ts/package.json").version') $(GORELEASER) release --snapshot --clean
	cp .tools/release/* dist/
	node npm/pack.mjs --release

release: sdk $(GORELEASER)
	$(GORELEASER) release --clean
	node npm/pack.mjs --release

trial: dist npm/trial/node_modules/.package-lock.json
	scripts/system-deps.sh trial
	node --test --test-reporter=spec npm/trial/installs.test.mjs

# npm 12 needs Node 22.22 or later.
trial-npm12: $(NPM12)
	PATH="$(CURDIR)/$(dir $(NPM12)):$$PATH" $(MAKE) trial

# These three run on Linux what was written for other machines.
native:
	scripts/system-deps.sh native
	go run ./browser/wkwebview/internal/standin

arm64: sdk
	scripts/system-deps.sh arm64
	GOARCH=arm64 go build -ldflags '-s -w' -o bin/arm64/ ./cmd/webskiff
	node --test --test-reporter=spec test/platforms/arm64.test.mjs

wine: sdk
	scripts/system-deps.sh wine
	GOOS=windows GOARCH=amd64 go build -ldflags '-s -w' -o bin/ ./cmd/webskiff
	node --test --test-reporter=spec test/platforms/wine.test.mjs

apps: build sdk test/apps/node_modules/.package-lock.json
	scripts/system-deps.sh test
	node --test --test-concurrency=1 --test-reporter=spec test/apps/*.test.mjs

bench: build sdk bench/node_modules/.package-lock.json test/apps/node_modules/.package-lock.json
	scripts/system-deps.sh test
	node bench/bench.mjs $(PAGES)

soak: build sdk
	scripts/system-deps.sh test
	unshare --user --map-root-user --mount node --test --test-reporter=spec test/soak/disk.test.mjs
	node --test --test-concurrency=1 --test-reporter=spec test/soak/scale.test.mjs test/soak/idle.test.mjs test/soak/kills.test.mjs test/soak/actions.test.mjs

# Bun's own script puts its binary in place. It is the only install script that is run.
%/node_modules/.package-lock.json: %/package-lock.json
	cd $* && npm ci --ignore-scripts --no-audit --no-fund && cd node_modules/bun && node install.js

test/apps/node_modules/.package-lock.json: test/apps/package-lock.json
	cd test/apps && npm ci --ignore-scripts --no-audit --no-fund

$(MODULES): package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund

$(NPM12):
	npm install --ignore-scripts --no-audit --no-fund --prefix .tools/npm-$(NPM12_VERSION) npm@$(NPM12_VERSION)

$(GOLANGCI):
	$(call FROM_CONDA,$(GOLANGCI_VERSION)) || \
	GOBIN=$(CURDIR)/$(@D) $(INSTALL_TOOL) github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_VERSION)

$(ACTIONLINT):
	$(call FROM_CONDA,$(ACTIONLINT_VERSION)) || \
	GOBIN=$(CURDIR)/$(@D) $(INSTALL_TOOL) github.com/rhysd/actionlint/cmd/actionlint@$(ACTIONLINT_VERSION)

$(GORELEASER):
	GOBIN=$(CURDIR)/$(@D) GOFLAGS= go install github.com/goreleaser/goreleaser/v2@$(GORELEASER_VERSION)
