//go:build linux

// Command bench measures prereq beside its peers, in one run, against the project's targets.
//
//	go run ./bench [check] [scan] [index] [hook] [everyday] [private] [setup]
//
// It needs npm, find, strace, mise, micromamba and apt-file, and the eleven tools that it checks.
package main

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

const envinfoVersion = "7.21.0"

func main() {
	if len(os.Args) > 2 && os.Args[1] == timedMode {
		printTimes(os.Args[2:])
		return
	}
	scratch := must(os.MkdirTemp("", "prereq-bench"))
	defer func() { _ = os.RemoveAll(scratch) }()
	prereq := filepath.Join(scratch, "prereq")
	run(nil, "env", "CGO_ENABLED=0", "go", "build", "-o", prereq, "./cmd/prereq")
	for _, part := range []struct {
		name string
		run  func(prereq, scratch string)
	}{
		{"check", checkBesideEnvinfo}, {"scan", scanBesideFind}, {"index", indexBesideAptFile}, {"hook", hookBesideVersion}, {"everyday", checkBesideScan},
		{"private", privateInstalls}, {"setup", setupBesideHand},
	} {
		if len(os.Args) == 1 || slices.Contains(os.Args[1:], part.name) {
			part.run(prereq, scratch)
		}
	}
}

func checkBesideEnvinfo(prereq, scratch string) {
	run(nil, "npm", "install", "--silent", "--prefix", scratch, "envinfo@"+envinfoVersion)
	script := fmt.Sprintf(`require(%q).run({Binaries: ["Node", "npm"], Languages: ["Go", "Rust", "Python", "Java", "Ruby"],
		Managers: ["pip3", "Maven"], Utilities: ["Git", "Make"]}, {json: true, console: true})`, filepath.Join(scratch, "node_modules", "envinfo"))
	empty := must(os.MkdirTemp(scratch, "empty"))
	check := append([]string{prereq, "-C", empty, "check", "--strict"}, strings.Fields("node npm go rust python pip java maven git make ruby")...)
	env := []string{"XDG_CACHE_HOME=" + filepath.Join(scratch, "cache")}

	costs := compare(env, []string{"node", "-e", script}, append(slices.Clone(check), "--recheck"), check)
	envinfo, cold, warm := costs[0], costs[1], costs[2]

	fmt.Printf("Eleven tools: envinfo %s, prereq --recheck %s, prereq %s\n", envinfo, cold, warm)
	atLeast("times faster with --recheck", envinfo.over(cold), 25)
	atLeast("times faster with a warm cache", envinfo.over(warm), 90)
	atMost("processes that a warm check starts", processesStarted(env, scratch, check), 0)
	atMost("MB for a warm check", warm.megabytes, 30)
}

func scanBesideFind(prereq, scratch string) {
	small, large := filepath.Join(scratch, "small"), filepath.Join(scratch, "large")
	writeMonorepo(small, 50)
	writeMonorepo(large, 500)
	costs := compare(nil, []string{"find", large}, []string{prereq, "-C", large, "scan"}, []string{prereq, "-C", small, "scan"})
	find, scan, tenth := costs[0], costs[1], costs[2]

	fmt.Printf("100,000 files in 500 packages: find %s, prereq scan %s; a tenth of them %s\n", find, scan, tenth)
	atMost("times as long as find", scan.over(find), 0.7)
	atMost("MB for the scan", scan.megabytes, 100)
	atMost("times as long for ten times the files", scan.over(tenth), 10)
	table := must(exec.CommandContext(context.Background(), prereq, "-C", large, "--no-shell").Output())
	atMost("lines in the table", float64(bytes.Count(table, []byte("\n"))), 48)
}

// cost is a command's median time and its peak memory.
type cost struct {
	time time.Duration
	// cpu is that of one run, with its children.
	cpu       time.Duration
	megabytes float64
}

func (c cost) String() string { return c.time.Round(100 * time.Microsecond).String() }

func (c cost) over(other cost) float64 { return c.time.Seconds() / other.time.Seconds() }

// compare takes the commands in turns, so that a busy moment costs them all alike.
func compare(env []string, commands ...[]string) []cost {
	const rounds = 15
	costs := make([]cost, len(commands))
	times := make([][]time.Duration, len(commands))
	for range 1 + rounds {
		for i, command := range commands {
			once := run(env, command...)
			times[i], costs[i].megabytes = append(times[i], once.time), max(costs[i].megabytes, once.megabytes)
		}
	}
	for i := range costs {
		afterWarmUp := times[i][1:]
		slices.Sort(afterWarmUp)
		costs[i].time = afterWarmUp[rounds/2]
	}
	return costs
}

func processesStarted(env []string, scratch string, argv []string) float64 {
	trace := filepath.Join(scratch, "trace")
	run(env, append([]string{"strace", "-f", "-qq", "-e", "trace=execve", "-o", trace}, argv...)...)
	return float64(bytes.Count(must(os.ReadFile(trace)), []byte("execve(")) - 1)
}

// stdinVariable names, among a command's variables, the file that is its input.
const stdinVariable = "BENCH_STDIN"

func run(env []string, argv ...string) cost {
	cmd := exec.CommandContext(context.Background(), argv[0], argv[1:]...)
	cmd.Env, cmd.Stderr = append(os.Environ(), env...), os.Stderr
	for _, entry := range env {
		if path, ok := strings.CutPrefix(entry, stdinVariable+"="); ok {
			input := must(os.Open(path))
			defer input.Close()
			cmd.Stdin = input
		}
	}
	start := time.Now()
	if err := cmd.Run(); err != nil {
		log.Panicf("%q: %v", argv, err)
	}
	return cost{time.Since(start), cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024}
}

func atLeast(what string, value, target float64) {
	verdict(what, value, "at least", target, value >= target)
}

func atMost(what string, value, target float64) {
	verdict(what, value, "at most", target, value <= target)
}

func verdict(what string, value float64, bound string, target float64, met bool) {
	fmt.Printf("  %-6s %7.1f %s (target: %s %g)\n", map[bool]string{true: "met", false: "MISSED"}[met], value, what, bound, target)
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Panic(err)
	}
	return value
}
