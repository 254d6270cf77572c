//go:build unix && !darwin

package host

import (
	"context"
	"encoding/binary"
	"fmt"
	"net/netip"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// birth is the boot of the machine and of its container, and the process's start. It is "" for a process that has ended.
func birth(pid int) string {
	boot, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	if started := startTime(pid); started != "" {
		return strings.TrimSpace(string(boot)) + "/" + startTime(1) + " " + started
	}
	return ""
}

func startTime(pid int) string {
	const started = 19
	return statField(pid, started)
}

func parentOf(pid int) int {
	parent, _ := strconv.Atoi(statField(pid, 1))
	return parent
}

// statField counts from the end of the process's name, which may hold spaces. It is "" for a process that has ended.
func statField(pid, index int) string {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
	if len(fields) <= index || fields[0] == "Z" {
		return ""
	}
	return fields[index]
}

func listeners(_ context.Context, leader int) (addresses []netip.AddrPort) {
	open := map[string]bool{}
	for _, pid := range family(leader) {
		files, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", pid))
		for _, file := range files {
			target, _ := os.Readlink(file)
			open[target] = true
		}
	}
	const local, state, inode, listening = 1, 3, 9, "0A"
	for _, name := range []string{"/proc/net/tcp", "/proc/net/tcp6"} {
		table, _ := os.ReadFile(name)
		for line := range strings.Lines(string(table)) {
			if fields := strings.Fields(line); len(fields) > inode && fields[state] == listening && open["socket:["+fields[inode]+"]"] {
				addresses = append(addresses, parseListener(fields[local]))
			}
		}
	}
	return addresses
}

// parseListener reads an address as the kernel lists it: words of 32 bits in the machine's own order, and a port.
func parseListener(text string) netip.AddrPort {
	words, digits, _ := strings.Cut(text, ":")
	var raw []byte
	for ; len(words) >= 8; words = words[8:] {
		word, _ := strconv.ParseUint(words[:8], 16, 32)
		raw = binary.NativeEndian.AppendUint32(raw, uint32(word))
	}
	address, _ := netip.AddrFromSlice(raw)
	port, _ := strconv.ParseUint(digits, 16, 16)
	return netip.AddrPortFrom(address.Unmap(), uint16(port))
}
