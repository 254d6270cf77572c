package env

import (
	"maps"
	"slices"
	"testing"

	"prereq/internal/host"
)

func TestApply(t *testing.T) {
	stack := Stack{
		{Path: []string{"/node/bin", "/usr/bin"}, Prefixes: []string{"/brew"}},
		Declared("CFLAGS", "$CFLAGS -fcommon", "/p"), Declared("PYTHONPATH", "src:$PYTHONPATH", "/p"), Declared("DATA", "{root}/$HOME", "/p"),
	}
	user := host.Platform{Env: host.Env{"PATH=/bin:/usr/bin", "CFLAGS=-O2", "CPATH=/mine"}}
	want := map[string]string{
		"PATH": "/node/bin:/usr/bin:/bin", "CFLAGS": "-O2 -fcommon", "PYTHONPATH": "/p/src", "DATA": "/p/$HOME", "CPATH": "/brew/include:/mine",
		"LIBRARY_PATH": "/brew/lib", "PKG_CONFIG_PATH": "/brew/lib/pkgconfig:/brew/share/pkgconfig", "CMAKE_PREFIX_PATH": "/brew",
	}
	for _, platform := range []host.Platform{user, stack.Apply(user)} {
		if got, _ := stack.Variables(platform); !maps.Equal(got, want) {
			t.Errorf("got %v", got)
		}
	}
	saved := map[string]string{"CFLAGS": "$CFLAGS -fcommon", "PYTHONPATH": "{root}/src:$PYTHONPATH", "DATA": "{root}/$HOME"}
	if got := stack.Declaration("/p"); !maps.Equal(got, saved) {
		t.Errorf("saved as %v", got)
	}
}

func TestSecretsAreWithheldUnlessTracked(t *testing.T) {
	stack := Stack{
		{Set: map[string]string{"API_TOKEN": "t", "DB": "postgres://a:b@h/d", "MODE": "dev"}, Append: map[string]string{"MAVEN_OPTS": "-q"}},
		{Set: map[string]string{"SECRET_KEY": "for-tests"}, Public: true},
	}
	shown, withheld := stack.Variables(host.Platform{Env: host.Env{"MAVEN_OPTS=-Dproxy.password=mine"}})
	if !maps.Equal(shown, map[string]string{"MODE": "dev", "SECRET_KEY": "for-tests"}) || !slices.Equal(withheld, []string{"API_TOKEN", "DB", "MAVEN_OPTS"}) {
		t.Errorf("shown %v, withheld %v", shown, withheld)
	}
	if got := stack.Shown()[0].Set["DB"]; got != "(secret)" || stack[0].Set["DB"] == got {
		t.Errorf("a plan would show %s", got)
	}
}
