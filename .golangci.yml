version: "2"

linters:
  default: standard
  enable: [depguard, errorlint, forbidigo, gocognit, misspell, modernize, nilerr, noctx, revive, unconvert, unparam]
  settings:
    gocognit:
      min-complexity: 25
    misspell:
      mode: restricted
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln, (io.Closer).Close, (io.ReadCloser).Close, (*os.File).Close, (*prereq/internal/host.Log).Close, (*debug/elf.File).Close, (*debug/macho.File).Close, (*os.Root).Close,
        (io/fs.File).Close, (*io.PipeReader).Close, (net.Conn).Close, (net.Listener).Close]
    forbidigo:
      forbid:
        - pattern: ^(exec\.Command(Context)?|os\.(StartProcess|WriteFile|Create|CreateTemp|OpenFile|Mkdir|MkdirAll|MkdirTemp|Remove|RemoveAll|Rename|Chmod|Chown|Symlink|Link))$
          msg: only internal/host starts a process or writes a file
        - pattern: ^(fmt\.Print(f|ln)?|os\.(Getenv|LookupEnv|Environ))$
          msg: use the injected streams and the platform value
    depguard:
      rules:
        entry-points:
          files: ["**/internal/**", "!**/internal/cli/**", "!$test"]
          deny:
            - { pkg: prereq/internal/cli, desc: only main uses the CLI }
            - { pkg: prereq/internal/mcpserver, desc: only the CLI starts the server }
            - { pkg: prereq/internal/testbed, desc: it is for tests }
        below-the-engine:
          files: ["**/internal/**", "!**/internal/cli/**", "!**/internal/mcpserver/**", "!**/internal/hook/**", "!**/internal/report/**", "!$test"]
          deny:
            - { pkg: prereq/internal/engine, desc: the engine calls the stages }
            - { pkg: prereq/internal/report, desc: only the CLI and the server print }
        pure:
          files: ["**/internal/{scan,explain,edit,version,catalog,need,declared,document}/**", "!$test"]
          deny:
            - { pkg: prereq/internal/host, desc: this package takes values and returns values }
            - { pkg: os, desc: this package takes values and returns values }
  exclusions:
    rules:
      - { path: '(_test\.go$|^internal/(host|testbed)/|^bench/|^packaging/)', linters: [forbidigo] }

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [prereq]

run:
  allow-parallel-runners: true
