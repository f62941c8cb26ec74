version: "2"

run:
  build-tags: [e2e, bench, node]

linters:
  default: standard
  enable: [bodyclose, copyloopvar, errorlint, gocritic, lll, misspell, nolintlint, unconvert, unparam, usestdlibvars]
  settings:
    lll: {line-length: 120, tab-width: 4}
  exclusions:
    rules:
      # Reading the deprecated Endpoints API is part of the job.
      - {linters: [staticcheck], text: "SA1019: corev1.Endpoint(s|Subset) is deprecated"}
      # The tests hold typos on purpose.
      - {linters: [misspell], path: _test\.go}

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
