package lang

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"prereq/internal/scan/steps"

	"prereq/internal/document"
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

// formatters holds the plugins that would rewrite tracked sources, each with its own switch.
var formatters = map[string]string{
	"spotless-maven-plugin": "spotless.apply.skip", "fmt-maven-plugin": "fmt.skip", "formatter-maven-plugin": "formatter.skip",
	"impsort-maven-plugin": "impsort.skip", "sortpom-maven-plugin": "sort.skip", "prettier-maven-plugin": "prettier.skip",
	"whitespace-maven-plugin": "whitespace.skip", "license-maven-plugin": "license.skip",
}

// toolStarted matches the first words of Maven and Gradle themselves.
var toolStarted = document.Regex(`Scanning for projects|^(?:> Task |FAILURE: |BUILD FAILED|\[ERROR\] .*\[Help)`)

// withWrapperFallback plans with a wrapper, and with the tool itself in case the wrapper cannot start.
func withWrapperFallback(p *steps.Part, called, program, tool string, plan func(*steps.Part, string)) {
	fallback := p.Fallback(func(p *steps.Part) {
		p.Adjusting(func() { plan(p, program) }, func(step *need.Step) { step.Needs = []string{tool} })
	}, "the project's wrapper cannot start")
	fallback.When = func(log string) bool { return !toolStarted().MatchString(log) }
	p.WithFallbacks(func(p *steps.Part) { plan(p, called) }, fallback)
}

func planMaven(p *steps.Part) {
	why, required := p.Requires("java")
	if !required || !p.Has("pom.xml") {
		return
	} else if p.IsBuiltAbove("pom.xml") {
		planBootModule(p)
		return
	}
	maven := wrapperOr(p, "mvnw", "maven", "mvn")
	if maven == "" {
		return
	}
	var skips []string
	// What a parent from a repository binds cannot be seen here. Spring Boot's binds none of them.
	parent := p.XML("pom.xml").Get("parent", "groupId").Scalar()
	hasUnseenParent := parent != "" && parent != "org.springframework.boot" && p.Parent.Nearest("pom.xml") == nil
	for _, plugin := range slices.Sorted(maps.Keys(formatters)) {
		if hasUnseenParent || p.Text("pom.xml").Contains(">"+plugin+"<") {
			skips = append(skips, "-D"+formatters[plugin])
		}
	}
	withWrapperFallback(p, maven, "mvn", "maven", func(p *steps.Part, maven string) {
		p.Run(need.Build, why, append([]string{maven, "-B", "package", "-DskipTests", "-Dmaven.javadoc.skip"}, skips...)...)
		p.Run(need.Test, why, append([]string{maven, "-B", "test"}, skips...)...)
	})
	at, found := p.Text("pom.xml").Index("spring-boot-maven-plugin")
	if !found && p.Text("pom.xml").Contains("spring-boot-starter-web") {
		at, found = p.Text("pom.xml").Index("spring-boot-starter-parent") // which knows the plugin
	}
	if found && !p.Workspace {
		p.Run(need.Launch, need.Evidence{Place: at, Why: "Spring Boot application"}, maven, "spring-boot:run")
	}
}

// runsRepackaged starts the archive that Spring Boot's plugin has made, beside which it keeps the plain one.
const runsRepackaged = `set -- target/*.[jw]ar.original; exec java -jar "${1%.original}"`

// planBootModule does without spring-boot:run, which would look for the other modules in the user's repository.
func planBootModule(p *steps.Part) {
	if at, found := p.Text("pom.xml").Index("spring-boot-maven-plugin"); found && !p.Workspace && p.Sub("src/main/resources").Has(bootSettings...) {
		p.Run(need.Launch, need.Evidence{Place: at, Why: "Spring Boot application"}, "sh", "-c", runsRepackaged)
	}
}

var bootSettings = []string{"application.properties", "application.yml", "application.yaml"}

func planGradle(p *steps.Part) {
	_, required := p.Requires("java")
	file := p.First("build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts")
	builtByMaven := p.Has("pom.xml") && p.Planned(need.Build)
	if !required || file == "" || builtByMaven {
		return
	}
	gradle := wrapperOr(p, "gradlew", "gradle", "gradle")
	if gradle == "" {
		return
	}
	isMember := p.IsBuiltAbove("settings.gradle", "settings.gradle.kts")
	if at, found := p.Text(file).Index("org.springframework.boot"); found && !p.Workspace && (!isMember || p.Sub("src/main/resources").Has(bootSettings...)) {
		p.Run(need.Launch, need.Evidence{Place: at, Why: "Spring Boot application"}, gradle, "bootRun")
	}
	if isMember {
		return
	}
	why, task := p.Because(file, "Gradle project"), "assemble"
	if p.Has("app/src/main/AndroidManifest.xml") {
		task = "assembleDebug" // a release needs the maintainers' key
	}
	// A daemon would outlive setup, and keep the PATH from before a cure.
	line, _, _ := strings.Cut(cmp.Or(p.Nearest("gradlew"), p.Folder).Text("gradle/wrapper/gradle-wrapper.properties").Capture(gradleWrapper).Body, ".")
	withWrapperFallback(p, gradle, "gradle", strings.TrimSuffix("gradle@"+line, "@"), func(p *steps.Part, gradle string) {
		p.Run(need.Build, why, gradle, "--no-daemon", task)
		p.Run(need.Test, why, gradle, "--no-daemon", "test")
	})
}
