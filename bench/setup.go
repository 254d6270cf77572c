//go:build linux

package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"prereq/internal/plain"
	"prereq/internal/testbed"
)

// setupBesideHand takes each folder NAME in BENCH_PROJECTS from a bare Debian 12 to built, once by prereq and once by NAME.sh,
// which holds the commands of its README.
func setupBesideHand(prereq, _ string) {
	scripts, _ := filepath.Glob(filepath.Join(os.Getenv("BENCH_PROJECTS"), "*.sh"))
	if os.Getenv("BENCH_PROJECTS") == "" || len(scripts) == 0 {
		fmt.Println("Bare to built: left out. Set BENCH_PROJECTS to a folder of checkouts, each with its README's commands in NAME.sh.")
		return
	}
	for _, script := range scripts {
		project := strings.TrimSuffix(script, ".sh")
		byHand, handFailure := onBareDebian(prereq, project, "bash", "-e", script)
		own, failure := onBareDebian(prereq, project, "prereq", "setup", "--yes", "--trust")
		if err := cmp.Or(handFailure, failure); err != nil {
			fmt.Printf("%s: by hand %s, prereq setup %s, and one FAILED: %v\n", filepath.Base(project), byHand, own, err)
			continue
		}
		fmt.Printf("%s: by hand %s, prereq setup %s\n", filepath.Base(project), byHand, own)
		atMost("percent of the time by hand", 100*own.over(byHand), 50)
		atMost("percent of the run is prereq's own CPU time", 100*own.cpu.Seconds()/own.time.Seconds(), 3)
	}
}

// onBareDebian times a command as root in a copy of a project. The cost's CPU time leaves out the command's children.
func onBareDebian(prereq, project string, argv ...string) (cost, error) {
	self, micromamba := must(os.Executable()), must(exec.LookPath("micromamba"))
	script := fmt.Sprintf(`set -e; cp %q /usr/local/bin/; command -v micromamba || cp %q /usr/local/bin/
		cp -R %q /srv/project; cd /srv/project
		export DEBIAN_FRONTEND=noninteractive {SSL_CERT_FILE,PIP_CERT,NODE_EXTRA_CA_CERTS}=/etc/authorities.pem; %s`,
		prereq, micromamba, project, plain.Command(append([]string{self, timedMode}, argv...)...))
	output, err := exec.CommandContext(context.Background(), "internal/testbed/files/bare", testbed.Tools("debian", string(testbed.Debian12)), script,
		prereq, micromamba, self, filepath.Dir(project)).CombinedOutput()
	var c cost
	_, times, _ := strings.Cut(string(output), timedMode)
	if _, unread := fmt.Sscan(times, &c.time, &c.cpu); cmp.Or(err, unread) != nil {
		return c, fmt.Errorf("%q: %w\n%s", argv, cmp.Or(err, unread), output[max(0, len(output)-2000):])
	}
	c.time = c.time.Round(100 * time.Millisecond)
	return c, nil
}

// timedMode makes this program time a command, inside the bare Debian.
const timedMode = "--timed"

func printTimes(argv []string) {
	cmd := exec.CommandContext(context.Background(), argv[0], argv[1:]...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	start := time.Now()
	must(0, cmd.Start())
	// Only until it is reaped does the system keep a process's own time apart from its children's.
	must(0, unix.Waitid(unix.P_PID, cmd.Process.Pid, nil, unix.WEXITED|unix.WNOWAIT, nil))
	_, afterName, _ := strings.Cut(string(must(os.ReadFile(fmt.Sprintf("/proc/%d/stat", cmd.Process.Pid)))), ") ")
	var user, system time.Duration
	must(fmt.Sscan(strings.Join(strings.Fields(afterName)[11:13], " "), &user, &system))
	const tick = 10 * time.Millisecond
	fmt.Printf("%s %d %d\n", timedMode, time.Since(start), (user+system)*tick)
	if cmd.Wait() != nil {
		os.Exit(1)
	}
}
