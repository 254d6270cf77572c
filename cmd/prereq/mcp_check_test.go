//go:build linux

package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"prereq/internal/testbed"
)

// blankAdvice empties each next_action of decoded JSON, in place.
func blankAdvice(decoded any) any {
	switch value := decoded.(type) {
	case []any:
		for _, element := range value {
			blankAdvice(element)
		}
	case map[string]any:
		for key, member := range value {
			if blankAdvice(member); key == "next_action" {
				value[key] = ""
			}
		}
	}
	return decoded
}

func TestMCPResultsEqualTheCLIs(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	for name, content := range map[string]string{"package.json": `{"engines": {"node": ">=20"}}`, "compose.yaml": "services: {db: {image: postgres}}"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	// An empty PATH keeps a slow probe on a loaded machine from answering one of the two and not the other.
	emptyPath := "PATH=" + t.TempDir()
	server := runIn(t, t.TempDir(), "prereq", "mcp", "--allow-run")
	server.Env = append(server.Env, emptyPath)
	c := mcpConnect(t, server, mcpNewest, nil)
	fromCLI := func(stdin string, args ...string) []byte {
		cmd := runIn(t, dir, append([]string{"prereq"}, args...)...)
		cmd.Env, cmd.Stdin, cmd.Stderr = server.Env, strings.NewReader(stdin), t.Output()
		output, _ := cmd.Output()
		return output
	}

	// The one difference is that a next action names a tool.
	const installCMake = `"install_dependency {\"requested_name\":\"cmake\"}"`
	const services = `[{"name": "web", "runtime": "node", "package_manager": "pnpm", "project_type": "spa"}]`
	const commands = `[{"command": "/bin/echo", "args": ["<é>"]}, {"command": "/usr/bin/seq", "args": ["99999"]}, {"command": "cmake"}]`
	for _, pair := range []struct{ tool, arguments, command, stdin, holds string }{
		{"check_prerequisites", `"set": "run"`, "check --set run", "", `">=20"`},
		{"check_prerequisites", `"tools": ["jq@>=1.6", "lib:zlib"], "recheck": true`, "check jq@>=1.6 lib:zlib --recheck", "", `"lib:zlib"`},
		{"check_prerequisites", `"services": ` + services, "check --services -", services, `"pnpm"`},
		{"run_commands", `"commands": ` + commands, "run --commands -", commands, installCMake},
		{"explain_failure", `"log": "sh: 1: cmake: not found"`, "explain", "sh: 1: cmake: not found", installCMake},
	} {
		result := c.call(pair.tool, `{"dir": "`+dir+`", `+pair.arguments+`}`)
		c.gives(result, pair.holds)
		var want, text any
		printed := fromCLI(pair.stdin, strings.Fields(pair.command+" --json")...)
		err := errors.Join(json.Unmarshal(printed, &want), json.Unmarshal([]byte(mcpText(result)), &text))
		if err != nil || !reflect.DeepEqual(text, result.StructuredContent) || !reflect.DeepEqual(blankAdvice(want), blankAdvice(text)) {
			t.Errorf("prereq %s printed\n%s\nand %s gave\n%s", pair.command, printed, pair.tool, mcpText(result))
		}
	}

	result := c.call("check_prerequisites", `{"dir": "`+dir+`", "format": "markdown"}`)
	if want := string(fromCLI("", "check", "--format", "markdown")); mcpText(result) != want || result.StructuredContent == nil {
		t.Errorf("the tables are\n%s\nwant\n%s", mcpText(result), want)
	}
}

func TestMCPInspectorAcceptsTheTools(t *testing.T) {
	t.Parallel()
	node := testbed.Require(t, testbed.Tools("inspector-node", "bin", "node"))
	inspector := testbed.Require(t, testbed.Tools("inspector", "node_modules", ".bin", "mcp-inspector"))
	inspect := func(into any, args ...string) {
		cmd := runIn(t, t.TempDir(), append([]string{node, inspector, "--cli", testbed.Prereq(t), "mcp", "--method"}, args...)...)
		var warnings bytes.Buffer
		cmd.Stderr = &warnings
		if output, err := cmd.Output(); err != nil || warnings.Len() > 0 || json.Unmarshal(output, into) != nil {
			t.Fatalf("%v\n%s\n%s", err, &warnings, output)
		}
	}

	var listed struct {
		Tools []struct {
			Name        string
			Annotations struct{ ReadOnlyHint bool }
		}
	}
	inspect(&listed, "tools/list", "--strict")
	readOnly := map[string]bool{}
	for _, tool := range listed.Tools {
		readOnly[tool.Name] = tool.Annotations.ReadOnlyHint
	}
	want := map[string]bool{
		"check_prerequisites": true, "explain_failure": true,
		"install_dependency": false, "install_missing": false, "run_commands": false, "develop_run": false, "setup_project": false, "stop_project": false,
	}
	if !reflect.DeepEqual(readOnly, want) {
		t.Errorf("the tools, and whether each only reads: %v", readOnly)
	}

	var called struct {
		StructuredContent struct{ Needs []struct{ ID, Path string } }
	}
	inspect(&called, "tools/call", "--tool-name", "check_prerequisites", "--tool-arg", `tools=["mkdir"]`)
	if needs := called.StructuredContent.Needs; len(needs) != 1 || filepath.Base(needs[0].Path) != "mkdir" {
		t.Errorf("checking mkdir gave %+v", needs)
	}
}
