package export

import (
	"bytes"
	_ "embed"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
)

//go:embed data/toolchains.toml
var toolchainData []byte

// toolchain is how the formats set one tool up. A field is empty where a format has no way of its own.
type toolchain struct {
	// Image is the makers' own, which has apt. ImageDepth is how many numbers its tags need, where that is more than a line's.
	Image      string `toml:"image"`
	ImageDepth int    `toml:"image_depth"`
	// Feature is a dev container's, and FeatureOptions are members of its JSON beside the version.
	Feature        string `toml:"feature"`
	FeatureOptions string `toml:"feature_options"`
	// Brew and Nix name the package of one release line. NixBeside are packages that belong with the catalog's.
	Brew      string   `toml:"brew"`
	Nix       string   `toml:"nix"`
	NixBeside []string `toml:"nix_beside"`
	// Through installs the tool with a runtime that an image or a feature has brought. Its {line} is the whole version.
	Through struct{ Runtime, Command string } `toml:"through"`
	Action  action                            `toml:"action"`
}

// action is a GitHub action that sets a tool up.
type action struct {
	Uses string `toml:"uses"`
	// Version is the input that takes a version, and Newest what to give it where any will do.
	Version string `toml:"version"`
	Newest  string `toml:"newest"`
	// File is the input that takes one of Files. Without such an input the action finds those in the root by itself.
	File  string   `toml:"file"`
	Files []string `toml:"files"`
	// TakesFloor is true where the action installs the oldest version that such a file allows, not the newest.
	TakesFloor bool `toml:"takes_floor"`
	// Extensions is the input that takes the runtime's add-ons.
	Extensions string            `toml:"extensions"`
	With       map[string]string `toml:"with"`
}

var toolchains = sync.OnceValue(func() (all map[string]toolchain) {
	if err := toml.NewDecoder(bytes.NewReader(toolchainData)).DisallowUnknownFields().Decode(&all); err != nil {
		panic(err) // every test of the package decodes it
	}
	return all
})

func withLine(template, line string) string {
	return strings.NewReplacer("{line}", line, "{digits}", strings.ReplaceAll(line, ".", ""), "{underscored}", strings.ReplaceAll(line, ".", "_")).Replace(template)
}
