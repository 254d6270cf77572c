package host

import (
	"context"
	"fmt"
	"io"
	"net/netip"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

func birth(pid int) string {
	const zombie = 5
	boot, _ := unix.Sysctl("kern.bootsessionuuid")
	process, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil || process.Proc.P_stat == zombie {
		return ""
	}
	return fmt.Sprint(boot, " ", process.Proc.P_starttime.Nano())
}

func parentOf(pid int) int {
	process, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return 0
	}
	return int(process.Eproc.Ppid)
}

func listeners(ctx context.Context, leader int) (addresses []netip.AddrPort) {
	var listed strings.Builder
	pids := strconv.Itoa(leader)
	for _, pid := range family(leader) {
		pids += "," + strconv.Itoa(pid)
	}
	_, _ = Run(ctx, Command{Argv: []string{"/usr/sbin/lsof", "-a", "-p", pids, "-iTCP", "-sTCP:LISTEN", "-nP", "-Fn"}}, &listed, io.Discard)
	for line := range strings.FieldsSeq(listed.String()) {
		if address, err := netip.ParseAddrPort(strings.Replace(strings.TrimPrefix(line, "n"), "*", "0.0.0.0", 1)); err == nil {
			addresses = append(addresses, address)
		}
	}
	return addresses
}
