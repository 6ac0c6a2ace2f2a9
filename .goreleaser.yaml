# `make packages` and `make release` run this, and then ./packaging.
version: 2
project_name: easel
dist: bin/release

before:
  hooks:
    - make bin/extras

# A list of targets cannot be a template, so each is a build of its own that EASEL_PLATFORMS can leave out.
builds:
  - &build
    env: [CGO_ENABLED=0]
    flags: [-trimpath, -buildvcs=true] # --version comes from the tag
    ldflags: [-s -w]
    mod_timestamp: "{{ .CommitTimestamp }}"
    id: linux-amd64
    targets: [linux_amd64]
    skip: '{{ not (contains (or (envOrDefault "EASEL_PLATFORMS" "") "linux/amd64") "linux/amd64") }}'
  - <<: *build
    id: linux-arm64
    targets: [linux_arm64]
    skip: '{{ not (contains (or (envOrDefault "EASEL_PLATFORMS" "") "linux/arm64") "linux/arm64") }}'
  - <<: *build
    id: darwin-amd64
    targets: [darwin_amd64]
    skip: '{{ not (contains (or (envOrDefault "EASEL_PLATFORMS" "") "darwin/amd64") "darwin/amd64") }}'
  - <<: *build
    id: darwin-arm64
    targets: [darwin_arm64]
    skip: '{{ not (contains (or (envOrDefault "EASEL_PLATFORMS" "") "darwin/arm64") "darwin/arm64") }}'
  - <<: *build
    id: windows-amd64
    targets: [windows_amd64]
    skip: '{{ not (contains (or (envOrDefault "EASEL_PLATFORMS" "") "windows/amd64") "windows/amd64") }}'
  - <<: *build
    id: windows-arm64
    targets: [windows_arm64]
    skip: '{{ not (contains (or (envOrDefault "EASEL_PLATFORMS" "") "windows/arm64") "windows/arm64") }}'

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

release:
  github: { owner: easel, name: easel }
  draft: true

homebrew_casks:
  - description: Canvas in your browser, for any coding agent
    homepage: https://github.com/easel/easel
    repository: { owner: easel, name: homebrew-tap }
    skip_upload: true # its links work only once the draft is published
    completions:
      bash: completions/easel.bash
      zsh: completions/easel.zsh
      fish: completions/easel.fish
    hooks:
      post:
        # The binary is not notarized, so macOS would refuse to start it.
        install: |
          system_command "/usr/bin/xattr", args: ["-dr", "com.apple.quarantine", "#{staged_path}/easel"] if OS.mac?
