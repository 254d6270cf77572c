package instance

import (
	"slices"

	"prereq/internal/env"
	"prereq/internal/gate"
	"prereq/internal/need"
)

// Settings is a digest of where a project looks for a server, and of the variables that say so.
func Settings(n need.ServerNeed) string {
	n = n.AsWritten()
	parts := []string{n.Where()}
	for _, v := range n.Variables {
		parts = append(parts, v.Name, v.Format.Reveal())
	}
	return gate.Digest(parts)
}

// standsIn is true while the settings are those that the user has agreed to redirect.
func (s Server) standsIn(n need.ServerNeed) bool { return s.StandsFor == Settings(n) }

// Serving returns the checkout's own server, if that is the one which the project is to use.
func (h Home) Serving(n need.ServerNeed) (Server, bool) {
	if h.Dir == "" {
		return Server{}, false
	}
	s, err := h.Server(n.Entry())
	written := n.AsWritten()
	return s, err == nil && s.Exists() && (s.standsIn(n) || written.Socket == "" && written.IsLocal() && written.Port == s.Port)
}

// Placed returns the servers, with those that are the checkout's own at their addresses.
func (h Home) Placed(servers []need.ServerNeed) []need.ServerNeed {
	servers = slices.Clone(servers)
	for i, n := range servers {
		if s, serves := h.Serving(n); serves && !n.Private {
			n.Private, n.Written, n.Address = true, n.Address, need.Address{Host: need.Localhost, Port: s.Port, Origin: n.Origin}
			servers[i] = n
		}
	}
	return servers
}

// Redirects returns the values that lead the project to its own servers, where its settings lead elsewhere.
func (h Home) Redirects(servers []need.ServerNeed) map[string]string {
	values := map[string]string{}
	for _, n := range servers {
		written := n.AsWritten()
		if s, serves := h.Serving(n); serves && s.standsIn(n) && (!written.IsLocal() || written.Port != s.Port) {
			for _, v := range n.Variables {
				values[v.Name] = v.At(s.Port)
			}
		}
	}
	return values
}

// Layers gives the project its own servers' clients and addresses.
func (h Home) Layers(servers []need.ServerNeed) (stack env.Stack) {
	for _, n := range servers {
		s, serves := h.Serving(n)
		if !serves {
			continue
		}
		layer := env.Layer{Why: "the checkout's private " + n.Name, Set: h.Redirects([]need.ServerNeed{n})}
		if programs, _ := s.Programs(); programs.IsWhole() {
			layer.Path = []string{programs.Bin()}
		}
		for name, value := range s.Entry.Private.Variables {
			layer.Set[name] = s.Expand(value)
		}
		if written := n.AsWritten(); written.InContainers && !written.ReadsFromVariable(need.HostMark) && written.ConnectsByLibpq() {
			layer.Set["PGHOSTADDR"] = "127.0.0.1" // which libpq takes for the address of any host
		}
		stack = append(stack, layer)
	}
	return stack
}
