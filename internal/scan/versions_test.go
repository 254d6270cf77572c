package scan

import (
	"testing"
	"time"

	"prereq/internal/catalog"
	"prereq/internal/need"
	"prereq/internal/resolve"
)

func needIn(t *testing.T, archive, id string) need.Need {
	t.Helper()
	report := scanOf(archive)
	if report.Index(id) < 0 {
		t.Fatalf("no %s in:\n%s", id, summary(report))
	}
	return report.Needs[report.Index(id)]
}

const nodeApp = "-- package.json --\n{\"scripts\": {\"start\": \"a\"}}\n"

func TestYarnHandsOverToACheckedInRelease(t *testing.T) {
	const project = "-- package.json --\n{\"packageManager\": \"yarn@3.6.4\", \"engines\": {\"yarn\": \">=3\"}}\n" +
		"-- yarn.lock --\n__metadata:\n-- .yarnrc.yml --\nyarnPath: .yarn/releases/yarn-3.6.4.cjs\n"
	for release, accepted := range map[string]bool{"-- .yarn/releases/yarn-3.6.4.cjs --\n": true, "": false} {
		yarn := needIn(t, project+release, "yarn")
		if unmet := yarn.UnmetBy(yarn.Constraints, "1.22.22"); (len(unmet) == 0) != accepted {
			t.Errorf("with %q, Yarn 1 misses %v", release, unmet)
		}
	}
}

func TestTheVersionThatMiseIsAskedFor(t *testing.T) {
	const maven = "-- pom.xml --\n<project/>\n"
	const matrix = "-- .github/workflows/ci.yml --\njobs:\n  a:\n    strategy: {matrix: {v: [20, 24, 22]}}\n" +
		"    steps: [{uses: actions/setup-node@v4, with: {node-version: '${{ matrix.v }}'}}]\n"
	const images = "-- .gitlab-ci.yml --\na: {image: 'node:20'}\nb: {image: 'node:18'}\nc: {image: 'node:22'}\nd: {image: 'node:24'}\n"
	for _, c := range []struct{ id, archive, want string }{
		{"java", maven + "-- .sdkmanrc --\njava=21.0.2-tem\n", "temurin-21.0.2"},
		{"java", maven + "-- .sdkmanrc --\njava=17.0.9-amzn\n", "corretto-17.0.9"},
		{"java", maven + "-- .sdkmanrc --\njava=8.0.392-amzn\n", "corretto-8"},
		{"java", maven + "-- .sdkmanrc --\njava=21.0.2.fx-zulu\n", "zulu-21"},
		{"java", maven + "-- .tool-versions --\njava zulu-21.32.17\n", "zulu-21.32.17"},
		{"java", maven + "-- .tool-versions --\njava temurin-jre-21.0.2+13.0.LTS\n", "temurin-21.0.2"},
		{"java", maven + "-- .tool-versions --\njava graalvm-community-21.0.2\n", "graalvm-community-21.0.2"},
		{"java", maven + "-- .tool-versions --\njava graalvm-22.3.1+java17\n", "temurin-17"},
		{"java", maven + "-- .java-version --\n17.0.9\n", "temurin-17.0.9"},
		{"java", maven + "-- .java-version --\n1.8\n", "temurin-8"},
		{"node", nodeApp + matrix, "24"},
		{"node", nodeApp + images, "24"},
		{"node", nodeApp + "-- Dockerfile --\nFROM mcr.microsoft.com/devcontainers/javascript-node:1-22-bookworm\n", "22"},
		{"python", "-- pyproject.toml --\n[tool.poetry.dependencies]\npython = '3.11'\n", "3.11.0"},
		{"node", nodeApp + "-- .github/workflows/ci.yml --\njobs: {a: {steps: [{uses: actions/setup-node@v4, with: {node-version: '>=18'}}]}}\n", "latest"},
		{"yarn", nodeApp + "-- yarn.lock --\n# yarn lockfile v1\n", "1"},
	} {
		tool, _ := catalog.FindTool(c.id)
		if got, _ := resolve.MiseVersion(tool, needIn(t, c.archive, c.id), time.Time{}); got != c.want {
			t.Errorf("got %s, want %s for:\n%s", got, c.want, c.archive)
		}
	}
}

func TestAnImageWithAnUnsetVariantGivesNoHint(t *testing.T) {
	python := needIn(t, "-- pyproject.toml --\n[build-system]\n-- Dockerfile --\nARG VARIANT\nFROM python:0-${VARIANT}\n", "python")
	if len(python.Constraints) > 0 {
		t.Error(python.Constraints)
	}
}

func TestAWorkflowMayBeMeantForOneService(t *testing.T) {
	report := scanOf("-- old/package.json --\n{\"scripts\": {\"start\": \"a\"}, \"engines\": {\"node\": \"18\"}}\n" +
		"-- new/package.json --\n{\"scripts\": {\"start\": \"a\"}, \"engines\": {\"node\": \">=22\"}}\n-- .gitlab-ci.yml --\nimage: node:18\n")
	if len(report.Warnings) > 0 {
		t.Error(summary(report))
	}
}
