package engine

import (
	"cmp"

	"prereq/internal/env"
	"prereq/internal/inventory"
	"prereq/internal/version"
)

// nodeLayer makes Node.js trust the authorities that the user has named. It ignores SSL_CERT_FILE, and before 8 its own variable too.
func (s *session) nodeLayer(choice inventory.Choice) env.Layer {
	node, chosen := choice.CopyOf("node")
	general, own := s.Platform.Getenv("SSL_CERT_FILE"), s.Platform.Getenv("NODE_EXTRA_CA_CERTS")
	layer := env.Layer{Why: "Node.js ignores the usual certificate variable"}
	if !chosen || general+own == "" {
		return env.Layer{}
	} else if v, known := version.Parse(node.Version); known && v.Number(0) < 8 {
		layer.Set = map[string]string{"npm_config_cafile": cmp.Or(s.Platform.Getenv("npm_config_cafile"), general, own)}
	} else if own == "" {
		layer.Set = map[string]string{"NODE_EXTRA_CA_CERTS": general}
	}
	return layer
}
