# Run through `make dist`, which sets RELEASE_VERSION and then writes the krew manifest.
version: 2
project_name: kubectl-es_services

builds:
  - main: ./cmd/kubectl-es_services
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64, windows_amd64]

archives:
  - name_template: "{{ .ProjectName }}_v{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    formats: [tar.gz]
    format_overrides:
      - {goos: windows, formats: [zip]}
    files: [LICENSE]

checksum:
  name_template: checksums.txt

snapshot:
  version_template: "{{ .Env.RELEASE_VERSION }}"
