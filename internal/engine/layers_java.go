package engine

import (
	"path/filepath"
	"slices"
	"strings"

	"prereq/internal/env"
	"prereq/internal/gate"
	"prereq/internal/host"
	"prereq/internal/inventory"
)

// javaLayer makes a JDK follow the proxy and certificate variables, which it ignores. What the user has told Java stands.
func (s *session) javaLayer(choice inventory.Choice) env.Layer {
	i := slices.IndexFunc(choice.Copies, func(c inventory.Copy) bool { return c.ID == "java" })
	if i < 0 {
		return env.Layer{}
	}
	told := s.Platform.Getenv("JAVA_TOOL_OPTIONS")
	var options []string
	if !strings.Contains(told, "proxyHost") {
		options = env.JavaProxy(s.Platform)
	}
	// A JDK of the system's has the system's authorities.
	bundle := s.Platform.Certificates()
	isSystems := host.Within(host.RealPath(choice.Copies[i].Path), s.Platform.System("/usr/lib")) && strings.HasPrefix(bundle, s.Platform.System("/etc/ssl/"))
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
