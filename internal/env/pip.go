package env

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"prereq/internal/document"
	"prereq/internal/host"
	"prereq/internal/textfile"
)

// pipSettings tells uv of the index, the login and the certificates that the user has set for pip. What they have set for uv stands.
func pipSettings(p host.Platform) []string {
	set := map[string]string{}
	files := []string{
		"/etc/xdg/pip/pip.conf", "/etc/pip.conf", "/Library/Application Support/pip/pip.conf", "$ProgramData/pip/pip.ini", "~/.pip/pip.conf",
		"~/Library/Application Support/pip/pip.conf", "~/.config/pip/pip.conf", "$XDG_CONFIG_HOME/pip/pip.conf", "$APPDATA/pip/pip.ini", "$PIP_CONFIG_FILE",
	}
	for _, place := range files {
		sections := document.ParseINI(userFile(p.Expand(place)))
		for _, section := range []string{"global", "install"} {
			for name, value := range sections[section] {
				set[strings.ReplaceAll(name, "_", "-")] = value
			}
		}
	}
	value := func(name string) string {
		if own := p.Getenv("PIP_" + strings.ToUpper(strings.ReplaceAll(name, "-", "_"))); own != "" {
			return own
		}
		return strings.Join(strings.Fields(set[name]), " ")
	}
	entries := []string{"UV_PYTHON_DOWNLOADS=never", "UV_NO_PROGRESS=1"}
	add := func(name, value string) {
		if value != "" {
			entries = append(entries, name+"="+value)
		}
	}
	add("SSL_CERT_FILE", p.Certificates())
	add("SSL_CERT_FILE", value("cert"))
	add("SSL_CLIENT_CERT", value("client-cert"))
	add("UV_INSECURE_HOST", value("trusted-host"))
	add("ALL_PROXY", value("proxy"))
	hasOwnIndex := slices.ContainsFunc([]string{"UV_DEFAULT_INDEX", "UV_INDEX", "UV_INDEX_URL"}, func(name string) bool { return p.Getenv(name) != "" })
	for _, place := range []string{"/etc/uv/uv.toml", "~/.config/uv/uv.toml", "$XDG_CONFIG_HOME/uv/uv.toml", "$APPDATA/uv/uv.toml", "$UV_CONFIG_FILE"} {
		hasOwnIndex = hasOwnIndex || strings.Contains(userFile(p.Expand(place)), "index")
	}
	if hasOwnIndex {
		return entries
	}
	add("UV_INDEX_URL", value("index-url"))
	add("UV_FIND_LINKS", strings.ReplaceAll(value("find-links"), " ", ","))
	if extra := value("extra-index-url"); extra != "" {
		entries = append(entries, "UV_EXTRA_INDEX_URL="+extra, "UV_INDEX_STRATEGY=unsafe-best-match") // as pip chooses
	}
	return entries
}

func userFile(path string) string {
	const largest = 1 << 20
	if path == "" {
		return ""
	}
	content, _ := textfile.Read(os.DirFS(filepath.Dir(path)), filepath.Base(path), largest)
	return string(content)
}
