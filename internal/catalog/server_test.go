package catalog

import (
	"strings"
	"testing"
)

func TestEveryServerIsFoundByEachOfItsNames(t *testing.T) {
	ports := map[int]string{}
	for _, server := range Servers() {
		if server.Name == "" || server.Port == 0 || ports[server.Port] != "" {
			t.Errorf("%s needs a name and a port of its own", server.ID)
		}
		ports[server.Port] = server.ID
		for _, name := range append([]string{server.ID, strings.ToUpper(server.ID)}, server.Aliases...) {
			if found, _ := FindServer(name); found.ID != server.ID {
				t.Errorf("%s leads to %q, want %s", name, found.ID, server.ID)
			}
		}
	}
	if len(ports) == 0 {
		t.Error("there are no servers")
	}
}

func TestAnImagesTagChoosesTheLine(t *testing.T) {
	for _, c := range [][3]string{
		{"postgresql", "16-alpine", "16"}, {"postgresql", "0.8.0-pg15", "15"}, {"postgresql", "14.11", "14"}, {"postgresql", "latest", "17"}, {"postgresql", "", "17"},
		{"mysql", "8", "8.4"}, {"mysql", "8.0.36", "8.0"}, {"mongodb", "6", "6.0"},
	} {
		if server, _ := FindServer(c[0]); server.Private.LineFor(c[1]) != c[2] {
			t.Errorf("%s:%s gives %s", c[0], c[1], server.Private.LineFor(c[1]))
		}
	}
}
