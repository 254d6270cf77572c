//go:build linux

package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/rogpeppe/go-internal/txtar"
	"github.com/tailscale/hujson"

	"prereq/internal/export"
	"prereq/internal/mise"
	"prereq/internal/testbed"
)

var updateExports = flag.Bool("update-exports", false, "rewrite the copies in testdata/export, which then have to be read")

// exportPaths are where each format's file belongs in a project.
var exportPaths = map[export.Format]string{
	export.Script: "setup.sh", export.Dockerfile: "Dockerfile", export.DevContainer: ".devcontainer/devcontainer.json",
	export.GitHub: ".github/workflows/build.yml", export.Mise: "mise.toml", export.Brewfile: "Brewfile", export.Nix: "flake.nix", export.Markdown: "README.md",
}

// exportFixtures returns archives of a project's files, followed by the reviewed copy of each export.
func exportFixtures(t *testing.T) map[string]*txtar.Archive {
	paths, _ := filepath.Glob("testdata/export/*.txtar")
	fixtures := map[string]*txtar.Archive{}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		fixtures[path] = archive
	}
	return fixtures
}

func unpack(t *testing.T, archive *txtar.Archive, prefix string) string {
	files := map[string]string{}
	for _, file := range archive.Files {
		if name, ok := strings.CutPrefix(file.Name, prefix); ok {
			files[name] = string(file.Data)
		}
	}
	return projectWith(t, files)
}

func succeedsIn(t *testing.T, dir string, argv ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = dir, []string{"HOME=" + t.TempDir(), "PATH=" + testbed.Tools("bin") + ":" + os.Getenv("PATH"), "MISE_OFFLINE=1", testbed.RaceOptions}
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("%s: %v\n%s", argv, err, output)
	}
}

// Every file is written into the project and then checked there, which shows too that none is evidence for the next.
func TestExportsMatchTheirReviewedCopies(t *testing.T) {
	for path, archive := range exportFixtures(t) {
		project := unpack(t, archive, "project/")
		now := &txtar.Archive{Files: slices.DeleteFunc(slices.Clone(archive.Files), func(f txtar.File) bool { return !strings.HasPrefix(f.Name, "project/") })}
		for _, format := range export.Formats() {
			succeedsIn(t, project, testbed.Prereq(t), "export", string(format), "--output", exportPaths[format])
			content, _ := os.ReadFile(filepath.Join(project, exportPaths[format]))
			now.Files = append(now.Files, txtar.File{Name: "export/" + exportPaths[format], Data: content})
			if bytes.Contains(content, []byte("hunter2")) {
				t.Errorf("%s: the %s holds a password", path, format)
			}
		}
		for _, format := range []export.Format{export.Script, export.Markdown} {
			succeedsIn(t, project, testbed.Prereq(t), "export", string(format), "--output", exportPaths[format], "--check")
		}
		if *updateExports {
			_ = os.WriteFile(path, txtar.Format(now), 0o644)
		} else if changes := diff.Diff(path, txtar.Format(archive), "now", txtar.Format(now)); len(changes) > 0 {
			t.Errorf("%s", changes)
		}
	}
}

const nixpkgsStub = `{ outputs = _: {
  lib.genAttrs = names: f: builtins.listToAttrs (map (name: { inherit name; value = f name; }) names);
  legacyPackages.x86_64-linux.mkShell = shell: builtins.concatStringsSep " " (builtins.attrNames shell);
}; }`

func TestExportsPassTheirValidators(t *testing.T) {
	t.Parallel()
	for _, program := range []string{"shellcheck", "actionlint", "dockerfile-utils", "mise", "ruby", "nix"} {
		testbed.Require(t, program)
	}
	stub := projectWith(t, map[string]string{"flake.nix": nixpkgsStub})
	for _, archive := range exportFixtures(t) {
		dir := unpack(t, archive, "export/")
		succeedsIn(t, dir, "sh", "-ec", `
shellcheck --shell sh setup.sh
actionlint -ignore SC2016 .github/workflows/build.yml
! dockerfile-utils lint Dockerfile | grep .
mise trust --quiet && mise bootstrap packages status
ruby -e 'def brew(name, restart_service: nil) = name.to_str; alias cask brew; load "./Brewfile"'
nix --extra-experimental-features 'nix-command flakes' --store "$HOME/store" eval --no-write-lock-file --override-input nixpkgs "path:$0" path:.#devShells.x86_64-linux.default
chmod -R u+w "$HOME"`, stub)
		var container struct {
			Image, OnCreateCommand, PostCreateCommand string
			Features                                  map[string]struct{ Version string }
			RemoteEnv                                 map[string]string
		}
		text, _ := os.ReadFile(filepath.Join(dir, exportPaths[export.DevContainer]))
		text, _ = hujson.Standardize(text)
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&container); err != nil || container.Image == "" {
			t.Errorf("%v in %s", err, text)
		}
		succeedsIn(t, dir, "sh", "-nc", container.OnCreateCommand)
	}
}

// The projects share a machine, so each one's build is seen to fail before any script has run.
func TestTheExportedScriptPreparesABareDebian(t *testing.T) {
	t.Parallel()
	projects, _ := filepath.Abs("../../.ci/bare-projects")
	output := testbed.Bare(t, testbed.Debian12, `cp -R `+projects+`/. .
for project in */; do
  prereq -C $project export script --output $project/setup.sh
  cp -R $project /srv/before
  if (cd /srv/before && bash -e build.sh); then exit 1; fi
  rm -r /srv/before
done
rm /usr/local/bin/prereq
for project in */; do (cd $project && ./setup.sh && bash -e build.sh) || exit; done
$project/setup.sh
echo all built`, projects)
	wantText(t, output, "all built")
}

func TestTheExportedScriptLeavesAPinnedToolToLaterShells(t *testing.T) {
	t.Parallel()
	testbed.Require(t, "mise")
	output := testbed.Box(t, `rm -f /usr/bin/node /usr/local/bin/{node,npm}
. "$FILES/mise-mirror.sh"
release=`+mise.Release+`
install -D "$TOOLS/bin/mise" /srv/mise/bin/mise && mkdir /srv/www/$release
tar -C /srv -cf - mise | gzip -1 >/srv/www/$release/mise-$release-linux-x64.tar.gz
echo '{}' >package.json && echo 22 >.nvmrc
prereq export script --output setup.sh
offer apt unrelated unrelated ""
export PREREQ_MISE_MIRROR=http://127.0.0.1:8099
echo "0000000000000000000000000000000000000000000000000000000000000000  ./mise-$release-linux-x64.tar.gz" >/srv/www/$release/SHASUMS256.txt
if ./setup.sh || command -v mise; then exit 1; fi
(cd /srv/www/$release && sha256sum ./*.gz >SHASUMS256.txt)
sudo -u dev --preserve-env env HOME=/home/dev sh -c './setup.sh && ./setup.sh'
echo "later: $(env -i PATH=/usr/local/bin:/usr/bin sh -c 'node --version')"`)
	wantText(t, output, "later: v22.1.0")
}
