version: 2
project_name: easel
dist: bin/release

before:
  hooks:
    - make bin/extras

builds:
  - env: [CGO_ENABLED=0]
    flags: [-trimpath, -buildvcs=true] # --version comes from the tag
    ldflags: [-s -w]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - files:
      - README.md
      - LICENSE
      - SECURITY.md
      - docs
      - { src: bin/extras/NOTICES.txt, strip_parent: true }
      - { src: bin/extras/easel.*, dst: completions, strip_parent: true }
    format_overrides:
      - { goos: windows, formats: [zip] }
