//go:build linux

package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

// privateInstalls works in a home of its own, with the real conda-forge.
func privateInstalls(prereq, scratch string) {
	home := filepath.Join(scratch, "home")
	run(nil, "chmod", "755", scratch) // root's server runs as another user
	env := []string{"HOME=" + home, "XDG_DATA_HOME=", "XDG_CACHE_HOME=", "XDG_STATE_HOME="}
	project := func(name, settings string) string {
		dir := filepath.Join(scratch, name)
		run(nil, "mkdir", "-p", dir, home)
		run(nil, "sh", "-c", `cd "$0" && echo 16 >.nvmrc && echo '{"name": "a"}' >package.json && echo "$1" >.env`, dir, settings)
		return dir
	}
	setup := func(dir string) cost {
		return run(env, "sh", "-c", `"$0" -C "$1" setup --yes --trust --scope private --no-shell >/dev/null 2>&1`, prereq, dir)
	}
	megabytes := func() float64 {
		listed := must(exec.CommandContext(context.Background(), "du", "-sk", home).Output())
		return must(strconv.ParseFloat(strings.Fields(string(listed))[0], 64)) / 1024
	}
	small, large := project("first", ""), project("monorepo", "")
	first, before := setup(small), megabytes()
	if before < 10 {
		log.Panic("nothing was installed: this machine must not have Node.js 16")
	}
	second := setup(project("second", ""))
	fmt.Printf("A project that needs Node.js 16: the first %s, the second %s\n", first, second)
	atMost("seconds for the second", second.time.Seconds(), 1)
	atMost("MB for the second", megabytes()-before, 5)

	writeMonorepo(large, 500)
	costs := compare(env, []string{"mise", "-C", small, "exec", "--", "true"}, []string{prereq, "-C", small, "run", "--", "true"}, []string{prereq, "-C", large, "run", "--", "true"})
	fmt.Printf("A command: mise exec %s, prereq run %s, and among 100,000 files %s\n", costs[0], costs[1], costs[2])
	atMost("times as long as mise exec", costs[1].over(costs[0]), 1)
	atMost("times as long in the large project", costs[2].over(costs[0]), 1)

	startBesidePgCtl(env, prereq, project("served", "DATABASE_URL=postgres://shop:shop@localhost:18900/shop"), home)
}

func startBesidePgCtl(env []string, prereq, dir, home string) {
	const rounds = 9
	quietly := func(argv ...string) cost {
		return run(env, append([]string{"sh", "-c", `"$@" >/dev/null 2>&1`, "-"}, argv...)...)
	}
	start, stop := []string{prereq, "-C", dir, "start", "postgresql", "--yes", "--trust"}, []string{prereq, "-C", dir, "stop"}
	quietly(start...)
	quietly(stop...)
	pgCtl := []string{
		must(filepath.Glob(home + "/.local/share/prereq/servers/*/prefix/bin/pg_ctl"))[0], "-o", "-p 18900 -k ''",
		"-D", must(filepath.Glob(home + "/.local/share/prereq/data/*/postgresql/data"))[0],
	}
	if os.Geteuid() == 0 {
		pgCtl = append([]string{"setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"}, pgCtl...)
	}
	var own, byHand cost
	for range rounds {
		own.time += quietly(start...).time / rounds
		quietly(stop...)
		byHand.time += quietly(append(pgCtl, "start")...).time / rounds
		quietly(append(pgCtl, "stop")...)
	}
	fmt.Printf("A stopped PostgreSQL: pg_ctl start %s, prereq start %s\n", byHand, own)
	atMost("times as long as pg_ctl", own.over(byHand), 1.5)
}
