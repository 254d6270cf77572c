package instance

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"prereq/internal/catalog"
	"prereq/internal/host"
	"prereq/internal/store"
)

// Record describes a server's data, and lies beside it. It is a stored format.
type Record struct {
	Version int `json:"version"`
	// Line is the release line that made the data. No other opens it.
	Line string `json:"line"`
	// Extensions are keys of the catalog's private.extensions.
	Extensions []string `json:"extensions,omitempty"`
	// Password is that of the administrator prereq_admin.
	Password string `json:"password"`
	Port     int    `json:"port"`
	// StandsFor is a digest of the address and the variables that the settings had when the user agreed to the port.
	StandsFor string `json:"stands_for"`
	// Accounts is a digest of those that have been made.
	Accounts string `json:"accounts,omitempty"`
	// Filled names the databases that have had their first migrations.
	Filled []string `json:"filled,omitempty"`
}

const (
	recordVersion = 1
	recordName    = "server.json"
	dataName      = "data"
)

// Server is a checkout's private server. Its record is the zero value until it has been made.
type Server struct {
	Record
	Process
	Entry catalog.Server
	Home  Home
}

// Server reads one. An error means that there is data which this prereq must leave alone.
func (h Home) Server(entry catalog.Server) (Server, error) {
	s := Server{Process: Process(filepath.Join(h.Dir, entry.ID)), Entry: entry, Home: h}
	content, err := os.ReadFile(s.path(recordName))
	if h.Dir == "" || errors.Is(err, fs.ErrNotExist) && !host.Exists(s.Data()) {
		return s, nil
	}
	if err == nil {
		err = json.Unmarshal(content, &s.Record)
	}
	if err == nil && s.Version != recordVersion {
		err = errors.New("a newer prereq has written it")
	}
	if err != nil {
		return s, fmt.Errorf("cannot read %s: %w", s.path(recordName), err)
	}
	return s, nil
}

// Servers returns those that have been made, and that can be read.
func (h Home) Servers() (servers []Server) {
	folders, _ := os.ReadDir(h.Dir)
	for _, folder := range folders {
		if entry, known := catalog.FindServer(folder.Name()); known {
			if s, err := h.Server(entry); err == nil && s.Exists() {
				servers = append(servers, s)
			}
		}
	}
	return servers
}

// Exists reports whether it has been made.
func (s Server) Exists() bool { return s.Version != 0 }

// Data is the folder of the server's own files.
func (s Server) Data() string { return s.path(dataName) }

// Save writes the record.
func (s Server) Save() error {
	s.Version = recordVersion
	content, _ := json.MarshalIndent(s.Record, "", "  ") // it is plain data
	if err := host.MakeDir(string(s.Process)); err != nil {
		return err
	}
	return host.WriteFile(s.path(recordName), append(content, '\n'), 0o600)
}

// Programs returns the install that runs it, and what that is made of.
func (s Server) Programs() (store.Entry, store.Manifest) {
	private := s.Entry.Private
	m := store.Manifest{IDs: []string{"server:" + s.Entry.ID}, Manager: store.Channel, Programs: private.Clients}
	for _, name := range private.Packages {
		m.Packages = append(m.Packages, name+"="+s.Line)
	}
	for _, word := range s.Extensions {
		m.Packages = append(m.Packages, private.Extensions[word].Package)
	}
	return s.Home.Store.Server(s.Entry.ID, s.Line, m.Packages), m
}

// Expand fills in the marks of the catalog's commands and variables.
func (s Server) Expand(text string) string {
	return strings.NewReplacer("{data}", s.Data(), "{port}", strconv.Itoa(s.Port), "{input}", s.path("input"), "{password}", s.Password).Replace(text)
}

// Command returns one of the server's programs, with none of the user's variables: they could lead it elsewhere.
func (s Server) Command(argv ...string) host.Command {
	programs, _ := s.Programs()
	bin := filepath.Join(programs.Prefix(), "bin")
	command := host.Command{Argv: []string{filepath.Join(bin, argv[0])}, Dir: "/", Env: host.Env{"PATH=" + bin + ":/usr/bin:/bin", "LC_ALL=C"}}
	if filepath.IsAbs(argv[0]) {
		command.Argv[0] = argv[0]
	}
	for _, word := range argv[1:] {
		command.Argv = append(command.Argv, s.Expand(word))
	}
	return command
}

// user is nil unless prereq is root.
func (s Server) user() *host.User {
	const nobody = 65534
	if !s.Home.IsRoot {
		return nil
	}
	return &host.User{UID: nobody, GID: nobody}
}

func (s Server) writeInput(text string) error {
	if err := host.WriteFile(s.path("input"), []byte(text), 0o600); err != nil {
		return err
	}
	return host.Give(s.path("input"), s.user())
}

// Start leaves the server taking logins, and first makes its data if there is none. input is the {input} of its command.
func (s *Server) Start(ctx context.Context, input string) error {
	if s.Password == "" {
		s.Password = rand.Text()
	}
	if err := s.Save(); err != nil {
		return err
	}
	s.clearUp(ctx)
	if !host.Exists(s.Data()) {
		s.Accounts, s.Filled = "", nil
		if err := s.create(ctx); err != nil {
			return err
		}
	}
	if err := s.writeInput(input); err != nil {
		return err
	}
	ended, err := s.Spawn(ctx, s.Command(s.Entry.Private.Run...), s.user())
	if err != nil {
		return err
	}
	const patience = 3 * time.Minute // recovery after a kill
	for deadline := time.After(patience); !strings.Contains(s.printed(), s.Entry.Private.Ready); {
		select {
		case <-time.After(5 * time.Millisecond):
			continue
		case <-ended:
		case <-deadline:
		case <-ctx.Done():
		}
		s.Stop(ctx)
		return s.failure("it did not start")
	}
	return nil
}

// clearUp ends what is left of an earlier run. After a kill, the lock may name a process that nobody has reaped.
func (s Server) clearUp(ctx context.Context) {
	last := s.Daemon()
	s.Stop(ctx)
	lock := filepath.Join(s.Data(), s.Entry.Private.Lock)
	if content, _ := os.ReadFile(lock); strings.HasPrefix(string(content), strconv.Itoa(last.PID)+"\n") {
		_ = host.Remove(lock) // else the server says why it cannot start
	}
}

// create fills a draft, so that data that was cut off is never taken for whole.
func (s Server) create(ctx context.Context) error {
	draft := s.path("draft")
	if err := host.RemoveAll(draft); err != nil {
		return err
	}
	if err := errors.Join(host.MakeOwnDir(draft, s.user()), s.writeInput(s.Expand(s.Entry.Private.CreateInput))); err != nil {
		return err
	}
	if argv := slices.Clone(s.Entry.Private.Create); len(argv) > 0 {
		for i, word := range argv {
			argv[i] = strings.ReplaceAll(word, "{data}", draft)
		}
		ended, err := s.Spawn(ctx, s.Command(argv...), s.user())
		if err != nil {
			return err
		}
		defer s.Stop(ctx)
		select {
		case <-ctx.Done():
			return ctx.Err()
		case exit := <-ended:
			if !exit.OK() {
				return s.failure("its data could not be made")
			}
		}
	}
	return host.Rename(draft, s.Data())
}

func (s Server) printed() string {
	content, _ := os.ReadFile(s.Log())
	return string(content)
}

func (s Server) failure(what string) error {
	const most = 8
	lines := strings.Split(strings.TrimSpace(s.printed()), "\n")
	return fmt.Errorf("%s\n%s: see %s", strings.Join(lines[max(0, len(lines)-most):], "\n"), what, s.Log())
}

// Stop gives the server time to write what it holds.
func (s Server) Stop(ctx context.Context) {
	s.Process.Stop(ctx, host.Signal(s.Entry.Private.StopBy), time.Minute)
}

// Delete stops the server and removes its data. If that is cut off, the rest is not taken for whole.
func (s Server) Delete(ctx context.Context) error {
	s.Stop(ctx)
	gone := string(s.Process) + ".deleted"
	if err := errors.Join(host.RemoveAll(gone), host.Rename(string(s.Process), gone)); err != nil {
		return err
	}
	return host.RemoveAll(gone)
}
