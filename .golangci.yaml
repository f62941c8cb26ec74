version: "2"

run:
  build-tags: [e2e, bench]

linters:
  default: standard
  enable: [bodyclose, copyloopvar, errorlint, gocritic, misspell, nolintlint, unconvert, unparam, usestdlibvars]
  settings:
    misspell:
      ignore-rules: [explian, teir, prat]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
