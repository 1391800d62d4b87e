version: "2"
run:
  build-tags: [standin]
linters:
  default: standard
  enable: [errorlint, ineffassign, misspell, nilerr, revive, unconvert]
  settings:
    misspell:
      ignore-rules: [cancelled]
  exclusions:
    presets: [std-error-handling]
    paths: [node_modules]
formatters:
  enable: [gofmt]
