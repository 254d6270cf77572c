# See docs/contributing.md. .ci/release-check builds this and tries the results.
version: 2
project_name: prereq

env:
  - CGO_ENABLED=0

before:
  hooks:
    # Not into dist/, which has to be empty when the hooks are done.
    - env SOURCE_DATE_EPOCH={{ .CommitTimestamp }} go run -trimpath ./packaging packaging/generated {{ .Version }}

builds:
  - main: ./cmd/prereq
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X prereq/internal/cli.Version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
    hooks:
      post:
        - go run ./packaging/bundle {{ .Path }} {{ .Os }} {{ .Arch }} {{ .Version }} dist

archives:
  - formats: [tar.gz]
    format_overrides:
      - { goos: windows, formats: [zip] }
    files:
      - LICENSE
      - README.md
      - docs/*
      - { src: packaging/generated/completions/*, dst: completions }
      - { src: packaging/generated/man/*, dst: man }

nfpms:
  - formats: [deb, rpm]
    file_name_template: "{{ .ConventionalFileName }}"
    maintainer: The prereq authors
    description: Finds what a project needs, checks what the machine has, and installs the rest with consent
    license: MIT
    section: devel
    mtime: "{{ .CommitDate }}"
    contents:
      - { src: LICENSE, dst: /usr/share/doc/prereq/copyright, packager: deb }
      - { src: LICENSE, dst: /usr/share/licenses/prereq/LICENSE, packager: rpm }
      - { src: README.md, dst: /usr/share/doc/prereq/README.md }
      - { src: docs/*, dst: /usr/share/doc/prereq/docs/ }
      - { src: packaging/generated/man/*, dst: /usr/share/man/man1/ }
      - { src: packaging/generated/completions/prereq.bash, dst: /usr/share/bash-completion/completions/prereq }
      - { src: packaging/generated/completions/prereq.fish, dst: /usr/share/fish/vendor_completions.d/prereq.fish }
      - { src: packaging/generated/completions/_prereq, dst: /usr/share/zsh/vendor-completions/_prereq, packager: deb }
      - { src: packaging/generated/completions/_prereq, dst: /usr/share/zsh/site-functions/_prereq, packager: rpm }

checksum:
  name_template: checksums.txt
  extra_files: [{ glob: dist/*.tgz }, { glob: dist/*.whl }]

snapshot:
  version_template: "{{ incpatch .Version }}-dev.g{{ .ShortCommit }}"

# The files are left in dist/, to be uploaded wherever the project is hosted.
release:
  disable: true
