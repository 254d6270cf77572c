//go:build linux

package main

import (
	"encoding/json"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"prereq/internal/testbed"
)

// mcpApt makes the real apt offer bison and flex, which the box then lacks.
const mcpApt = `rm -f /usr/bin/{bison,yacc,flex,lex} /var/log/apt/history.log
offer apt bison bison 'bison (GNU Bison) 3.8.2'
offer apt flex flex 'flex 2.6.4'
`

const mcpBison = `{"requested_name": "bison", "why_needed": "the parser \u001b[2Kneeds it"}`

// mcpInBox serves from a box as one of its users.
func mcpInBox(t *testing.T, setup, user, flags, revision string, options *mcp.ClientOptions) mcpClient {
	t.Helper()
	script := "{\n" + setup + "\n} >&2 </dev/null\nexec setpriv --reuid " + user + " --regid " + user +
		" --clear-groups env HOME=/home/" + user + " prereq mcp --allow-run " + flags
	return mcpConnect(t, testbed.BoxCommand(t, script), revision, options)
}

// shell returns what a script prints where the server is.
func (c mcpClient) shell(script string) string {
	c.t.Helper()
	arguments, _ := json.Marshal(map[string]any{"env": "host", "commands": []any{map[string]any{"command": "sh", "args": []string{"-c", script}}}})
	var ran struct{ Results []struct{ Stdout string } }
	result := c.call("run_commands", string(arguments))
	if err := json.Unmarshal([]byte(mcpText(result)), &ran); err != nil {
		c.t.Fatal(mcpText(result))
	}
	return ran.Results[0].Stdout
}

// aptInstalled wants apt's own log to show one transaction for each of the packages, and no other.
func (c mcpClient) aptInstalled(packages ...string) {
	c.t.Helper()
	logged := strings.Fields(c.shell(`sed -n '/^Commandline:/p' /var/log/apt/history.log | grep -ow -e bison -e flex`))
	if strings.Join(logged, " ") != strings.Join(packages, " ") {
		c.t.Fatalf("apt installed %q, want %q", logged, packages)
	}
}

func TestMCPInstallAsksTheHuman(t *testing.T) {
	t.Parallel()
	for _, revision := range []string{mcpNewest, mcpOlder} {
		t.Run(revision, func(t *testing.T) {
			t.Parallel()
			human := &mcpHuman{answers: []*mcp.ElicitResult{{Action: "decline"}, mcpAccept("cancel"), mcpAccept("system"), mcpAccept("system")}}
			c := mcpInBox(t, mcpApt, "dev", "", revision, human.options())
			for range 2 {
				c.gives(c.call("install_dependency", mcpBison), `"status":"cancelled_by_user"`, `"commands_attempted":[]`)
			}
			c.aptInstalled()

			result := c.call("install_dependency", mcpBison)
			c.gives(result, `"status":"installed_system"`, `"version":"3.8.2"`)
			c.aptInstalled("bison")
			var installed struct {
				Results []struct {
					Attempted []string `json:"commands_attempted"`
				}
			}
			_ = json.Unmarshal([]byte(mcpText(result)), &installed)
			shown := human.asked[2].Message
			for _, command := range installed.Results[0].Attempted {
				if !strings.HasPrefix(command, "sudo -n ") || !strings.Contains(shown, command) {
					t.Errorf("ran %q after showing:\n%s", command, shown)
				}
			}
			if !regexp.MustCompile(`caller.*the parser \\x1b\[2Kneeds it`).MatchString(shown) {
				t.Errorf("the caller's words are not shown as the caller's:\n%s", shown)
			}

			c.gives(c.call("install_dependency", mcpBison), `"status":"already_present"`)
			if len(human.asked) != 3 {
				t.Errorf("the human was asked about what is present: %d questions", len(human.asked))
			}
			// The last answer is for the file list, which this repository does not publish.
			c.gives(c.call("install_dependency", `{"requested_name": "unheard-of", "classification": "unknown"}`), `"status":"needs_mapping"`)
			c.refuses(c.call("install_dependency", `{"requested_name": "bison-"}`), "not a name")
		})
	}
}

func TestMCPInstallWhenTheClientCannotAsk(t *testing.T) {
	t.Parallel()
	c := mcpInBox(t, mcpApt+`printf '[tools]\nflex = "*"\n' >prereq.toml`, "dev", "", mcpOlder, nil)
	result := c.call("install_missing", `{}`)
	c.gives(result, `"status":"cancelled_by_user"`, `"reason":"cannot_ask"`, "apt-get install")
	c.aptInstalled()

	var fromCLI any
	_ = json.Unmarshal([]byte(c.shell("prereq install --json")), &fromCLI)
	if want, _ := json.Marshal(fromCLI); !reflect.DeepEqual(fromCLI, result.StructuredContent) {
		t.Errorf("the CLI printed\n%s\nand the server gave\n%s", want, mcpText(result))
	}

	c.shell(regexp.MustCompile(`prereq -C /srv/project install .*?--yes --plan \w+`).FindString(mcpText(result)))
	c.aptInstalled("flex")
}

func TestMCPInstallTakesOnlyAnAnswerToItsOwnQuestion(t *testing.T) {
	t.Parallel()
	const tool = "install_dependency"
	yes := mcpAccept("system")
	c := mcpInBox(t, mcpApt+`printf '[tools]\nflex = "*"\n' >prereq.toml; chown dev prereq.toml`, "dev", "", mcpNewest, mcpByHand())

	c.refuses(c.answer(tool, mcpBison, "", yes), "no open question")
	c.refuses(c.answer(tool, mcpBison, "forged", yes), "no open question")
	c.refuses(c.call(tool, `{"requested_name": "bison", "choice": "system"}`), "choice")
	c.refuses(c.answer(tool, `{"requested_name": "flex"}`, c.call(tool, mcpBison).RequestState, yes), "another plan")
	c.refuses(c.answer("install_missing", `{}`, c.call(tool, mcpBison).RequestState, yes), "another plan")
	c.aptInstalled()

	// What the project comes to need while the question is open is not what the human agreed to.
	state := c.call("install_missing", `{}`).RequestState
	c.shell(`echo 'bison = "*"' >>prereq.toml`)
	c.refuses(c.answer("install_missing", `{}`, state, yes), "the plan changed")
	c.aptInstalled()

	// An answer that was good once is not good again.
	state = c.call(tool, mcpBison).RequestState
	c.gives(c.answer(tool, mcpBison, state, yes), `"status":"installed_system"`)
	c.refuses(c.answer(tool, mcpBison, state, yes), "no open question")
	c.aptInstalled("bison")
}

func TestMCPInstallRefusesALateAnswer(t *testing.T) {
	t.Parallel()
	c := mcpInBox(t, mcpApt, "dev", "--answer-within 1ns", mcpNewest, mcpByHand())
	state := c.call("install_dependency", mcpBison).RequestState
	c.refuses(c.answer("install_dependency", mcpBison, state, mcpAccept("system")), "the question expired")
	c.aptInstalled()
}

func TestMCPInstallNeverWaitsForAPassword(t *testing.T) {
	t.Parallel()
	human := &mcpHuman{answers: []*mcp.ElicitResult{mcpAccept("system")}}
	c := mcpInBox(t, mcpApt, "pw", "", mcpNewest, human.options())
	c.gives(c.call("install_dependency", `{"requested_name": "pkg:bison"}`), `"status":"permission_denied"`)
}

func TestMCPFromABareMachineToARunInThreeCalls(t *testing.T) {
	t.Parallel()
	testbed.Require(t, "mise")
	const setup = `. "$FILES/mise-mirror.sh"; ln -s "$TOOLS/bin/mise" /usr/local/bin/; rm -f /usr/{,local/}bin/{node,nodejs}; echo 22.1.0 >.nvmrc`
	for _, scope := range []string{"local", "global"} {
		human := &mcpHuman{answers: []*mcp.ElicitResult{mcpAccept(scope)}}
		c := mcpInBox(t, setup, "dev", "", mcpNewest, human.options())
		c.gives(c.call("check_prerequisites", `{}`), `"ready":false`)
		c.gives(c.call("install_missing", `{}`), `"status":"installed_`+scope)
		c.gives(c.call("run_commands", `{"commands": [{"command": "node", "args": ["--version"]}]}`), `"stdout":"v22.1.0\n"`)
		if form, _ := json.Marshal(human.asked[0].RequestedSchema); !strings.Contains(string(form), `"enum":["local","global","cancel"]`) {
			t.Errorf("the form is %s", form)
		}
	}
}
