//go:build linux

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"prereq/internal/testbed"
)

func TestMCPTakesACloneToPassingTestsUnattended(t *testing.T) {
	t.Parallel()
	clone := testbed.CopyFileList(t) + `printf '[tools]\njq = "*"\n[steps]\nbuild = ["echo 1 | jq . | sponge built"]\ntest = ["test -s built"]\n' >prereq.toml
exec prereq mcp `
	start := func(flags string) mcpClient {
		return mcpConnect(t, testbed.BareCommand(t, testbed.Debian12, clone+flags, testbed.FileList(t)), mcpNewest, nil)
	}
	guarded := start("")
	guarded.gives(structured(guarded.call("setup_project", `{"test": true}`)), `"success":false`, `"reason":"cannot_ask"`, `"attempts":0`, "setup --test --yes --plan")
	guarded.gives(guarded.call("check_prerequisites", `{"format": "brief"}`), `"unmet":["jq: not found"]`)

	free := start("--allow-install --allow-run")
	free.gives(structured(free.call("setup_project", `{"test": true}`)), `"success":true`, `"packages":["moreutils"]`, `"command":"test -s built"`)
	free.gives(free.call("run_commands", `{"commands": [{"command": "pv", "args": ["--version"]}], "fix": true}`), `"success":true`, `"packages":["pv"]`)
}

// structured returns a result with its structured content for its text.
func structured(result *mcp.CallToolResult) *mcp.CallToolResult {
	encoded, _ := json.Marshal(result.StructuredContent)
	return &mcp.CallToolResult{IsError: result.IsError, Content: []mcp.Content{&mcp.TextContent{Text: string(encoded)}}}
}

func mcpInHome(t *testing.T, revision string, options *mcp.ClientOptions, root string, flags ...string) mcpClient {
	t.Helper()
	server := exec.CommandContext(t.Context(), testbed.Prereq(t), append([]string{"mcp"}, flags...)...)
	server.Dir = t.TempDir()
	server.Env = []string{"HOME=" + server.Dir, "PATH=/usr/bin:/bin", testbed.RaceOptions}
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, options)
	if root != "" {
		client.AddRoots(&mcp.Root{URI: "file://" + root}) //nolint:staticcheck // clients still offer roots
	}
	session, err := client.Connect(t.Context(), &mcp.CommandTransport{Command: server}, &mcp.ClientSessionOptions{ProtocolVersion: revision})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return mcpClient{session, t}
}

func TestMCPSetsUpTheClientsRootOnceTheUserAgrees(t *testing.T) {
	for _, revision := range []string{mcpNewest, mcpOlder} {
		project := projectWith(t, map[string]string{"prereq.toml": "[steps]\nbuild = ['echo >built']\n"})
		human := &mcpHuman{answers: []*mcp.ElicitResult{mcpAccept("cancel"), mcpAccept("run")}}
		client := mcpInHome(t, revision, human.options(), project)
		client.gives(client.call("setup_project", `{}`), "success: false", "To be asked again, run: setup_project")
		if _, err := os.Stat(filepath.Join(project, "built")); err == nil {
			t.Error("the step ran without consent")
		}
		client.gives(client.call("setup_project", `{}`), "success: true")
		client.gives(client.call("stop_project", `{}`), `"results":[]`)
		wantText(t, human.asked[1].Message, "echo >built")

		rootless := mcpInHome(t, revision, nil, "", "--allow-run")
		rootless.refuses(rootless.call("check_prerequisites", `{}`), "dir", "home folder")
		rootless.gives(rootless.call("check_prerequisites", `{"tools": ["no-such-tool"]}`), `install_dependency {\"requested_name\":\"no-such-tool\"}`)
		slow := fmt.Sprintf(`{"dir": %q, "timeout_seconds": 1, "commands": [{"command": "sleep", "args": ["60"]}]}`, project)
		rootless.gives(rootless.call("run_commands", slow), `"timed_out":true`)
	}
}

func TestMCPCostsLittleContext(t *testing.T) {
	client := mcpInHome(t, mcpNewest, nil, projectWith(t, map[string]string{"prereq.toml": missingTools(26), "package.json": "{"}))
	listed, err := client.ListTools(t.Context(), nil)
	if encoded, _ := json.Marshal(listed); err != nil || len(encoded) >= 9500 {
		t.Errorf("the list of tools takes %d bytes: %v", len(encoded), err)
	}
	if text := mcpText(client.call("setup_project", `{}`)); len(text) >= 2048 || !strings.HasPrefix(text, "success: false\nnext_action: ") {
		t.Errorf("setup_project gives %d bytes:\n%s", len(text), text)
	}
	brief := client.call("check_prerequisites", `{"format": "brief"}`)
	if client.gives(brief, " more", "package.json", `"ready":false`); len(mcpText(brief)) >= 1000 {
		t.Errorf("a brief check takes %d bytes", len(mcpText(brief)))
	}
}
