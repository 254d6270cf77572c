package lang

import (
	"strings"

	"prereq/internal/scan/steps"

	"prereq/internal/need"
)

// wrapperOr returns the project's wrapper script, here or above, or else the installed tool where the scan requires it, or "".
func wrapperOr(p *steps.Part, wrapper, id, program string) string {
	if holder := p.Nearest(wrapper); holder != nil {
		return steps.AsProgram(strings.Repeat("../", p.Depth-holder.Depth) + wrapper)
	}
	if _, required := p.Requires(id); required {
		return program
	}
	return ""
}

func planMaven(p *steps.Part) {
	why, required := p.Requires("java")
	if !required || !p.Has("pom.xml") || p.IsBuiltAbove("pom.xml") {
		return
	}
	maven := wrapperOr(p, "mvnw", "maven", "mvn")
	if maven == "" {
		return
	}
	p.Run(need.Build, why, maven, "-B", "package", "-DskipTests")
	p.Run(need.Test, why, maven, "-B", "test")
	if at, found := p.Text("pom.xml").Index("spring-boot-maven-plugin"); found && !p.Workspace {
		p.Run(need.Launch, need.Evidence{Place: at, Why: "Spring Boot application"}, maven, "spring-boot:run")
	}
}

func planGradle(p *steps.Part) {
	_, required := p.Requires("java")
	file := p.First("build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts")
	builtByMaven := p.Has("pom.xml") && p.Planned(need.Build)
	if !required || file == "" || builtByMaven || p.IsBuiltAbove("settings.gradle", "settings.gradle.kts") {
		return
	}
	gradle := wrapperOr(p, "gradlew", "gradle", "gradle")
	if gradle == "" {
		return
	}
	why, task := p.Because(file, "Gradle project"), "assemble"
	if p.Has("app/src/main/AndroidManifest.xml") {
		task = "assembleDebug" // a release needs the maintainers' key
	}
	// A daemon would outlive setup, and keep the PATH from before a cure.
	p.Run(need.Build, why, gradle, "--no-daemon", task)
	p.Run(need.Test, why, gradle, "--no-daemon", "test")
	if at, found := p.Text(file).Index("org.springframework.boot"); found && !p.Workspace {
		p.Run(need.Launch, need.Evidence{Place: at, Why: "Spring Boot application"}, gradle, "bootRun")
	}
}
