package engine

import (
	"encoding/xml"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"prereq/internal/cure"
	"prereq/internal/env"
	"prereq/internal/gate"
	"prereq/internal/host"
	"prereq/internal/inventory"
)

// javaLayer makes a JDK follow the proxy and certificate variables, which it ignores. What the user has told Java stands.
func (s *session) javaLayer(choice inventory.Choice) env.Layer {
	java, chosen := choice.CopyOf("java")
	if !chosen {
		return env.Layer{}
	}
	told := s.Platform.Getenv("JAVA_TOOL_OPTIONS")
	var options []string
	if !strings.Contains(told, "proxyHost") {
		options = env.JavaProxy(s.Platform)
	}
	// A JDK of the system's has the system's authorities.
	bundle := s.Platform.Certificates()
	isSystems := host.Within(host.RealPath(java.Path), s.Platform.System("/usr/lib")) && strings.HasPrefix(bundle, s.Platform.System("/etc/ssl/"))
	isOwnChoice := s.Platform.OS == host.Linux && !isSystems || s.Platform.Getenv("SSL_CERT_FILE") != "" && !isSystems
	if bundle != "" && isOwnChoice && !strings.Contains(told, "trustStore") && s.Platform.CacheDir() != "" {
		authorities, err := s.Platform.Authorities()
		file := filepath.Join(s.Platform.CacheDir(), "java", gate.Hash(authorities)[:12]+".jks")
		if err == nil && (host.Exists(file) || host.WriteFile(file, env.TrustStore(authorities), 0o644) == nil) {
			if strings.Contains(file, " ") {
				file = `"` + file + `"`
			}
			options = append(options, "-Djavax.net.ssl.trustStore="+file)
		}
	}
	if len(options) == 0 {
		return env.Layer{}
	}
	return env.Layer{Why: "Java ignores the usual proxy and certificate variables", Append: map[string]string{"JAVA_TOOL_OPTIONS": strings.Join(options, " ")}}
}

// toolchainLayer tells Maven and Gradle of every JDK that is here, once a cure has asked for that. The user's own toolchains.xml still counts.
func (s *session) toolchainLayer(choice inventory.Choice) env.Layer {
	if !slices.ContainsFunc(s.cures(), func(c cure.Cure) bool { return c.JDKs }) || s.Platform.CacheDir() == "" {
		return env.Layer{}
	}
	type toolchain struct {
		Type    string `xml:"type"`
		Version string `xml:"provides>version"`
		Home    string `xml:"configuration>jdkHome"`
	}
	var list struct {
		XMLName    xml.Name    `xml:"toolchains"`
		Toolchains []toolchain `xml:"toolchain"`
	}
	var homes []string
	for _, jdk := range choice.JDKs() {
		line := releaseLine("java", jdk.Version)
		homes, list.Toolchains = append(homes, jdk.Path), append(list.Toolchains, toolchain{"jdk", line, jdk.Path})
		if number, _ := strconv.Atoi(line); number <= 9 {
			list.Toolchains = append(list.Toolchains, toolchain{"jdk", "1." + line, jdk.Path})
		}
	}
	content, _ := xml.Marshal(list) // it is plain data
	file := filepath.Join(s.Platform.CacheDir(), "java", gate.Hash(content)[:12]+".xml")
	if !host.Exists(file) && host.WriteFile(file, content, 0o644) != nil {
		return env.Layer{}
	}
	paths := "org.gradle.java.installations.paths=" + strings.Join(homes, ",")
	return env.Layer{Why: "the JDKs that are here, as toolchains", Append: map[string]string{
		"MAVEN_ARGS": "--global-toolchains " + file, "GRADLE_OPTS": "-D" + paths + " -Dorg.gradle.project." + paths,
	}}
}
