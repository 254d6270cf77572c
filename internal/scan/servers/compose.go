package servers

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"prereq/internal/document"
	"prereq/internal/need"
	"prereq/internal/scan/project"
)

// container is a Compose service that runs a server.
type container struct {
	need.ComposeService
	at need.Place
	// account is the one that its image makes, if its variables name one.
	account need.Account
	// hosts are the names that the other containers reach it by.
	hosts []string
	// ports holds the ports that it publishes on this machine, that of the server's own protocol first.
	ports []int
	// onDemand is true for a service that only starts under a profile, and for one in a file that is not for development.
	onDemand bool
	// servesBuild is true when a service that the file builds depends on it.
	servesBuild bool
}

var (
	serviceName   = document.Regex(`^[A-Za-z0-9][\w.-]{0,99}$`)
	publishedPort = document.Regex(`^(?:.*:)?(\d+):(\d+)(?:/tcp)?$`)
)

// readCompose reads the Compose files of a project's folder.
func (s *signs) readCompose(top *project.Folder, v *variables) {
	for _, file := range top.ComposeFiles() {
		if !file.IsOverride {
			s.readComposeFile(file.Folder, file.Name, v, file.ForDevelopment || file.Folder == top || s.inContainers)
		}
	}
}

// layersOf returns the file that Compose has to start from, and the one to lay over it, or "". A file that leaves a service with nothing to run is an overlay.
func layersOf(d *project.Folder, name string) (base, override string) {
	isPartial := slices.ContainsFunc(d.YAML(name).Get("services").Items(), func(service *document.Node) bool {
		return cmp.Or(service.Get("image"), service.Get("build"), service.Get("extends"), service.Get("<<")) == nil
	})
	if base = d.First("compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml"); isPartial && base != "" && base != name {
		return base, name
	}
	stem := strings.TrimSuffix(name, path.Ext(name))
	if override = d.First(stem+".override.yml", stem+".override.yaml"); override == "" || !isVisible(d, override) {
		return name, ""
	}
	return name, override
}

// servicesOf returns those of a file, and of the files that it includes.
func servicesOf(d *project.Folder, name string) []*document.Node {
	const mostIncluded = 20
	services, included := d.YAML(name).Get("services").Items(), d.YAML(name).Get("include").Items()
	for _, entry := range included[:min(len(included), mostIncluded)] {
		file := path.Clean(cmp.Or(entry.Scalar(), entry.Get("path").Scalar()))
		if holder := d.Sub(path.Dir(file)); holder != nil && holder.Has(path.Base(file)) {
			services = slices.Concat(services, holder.YAML(path.Base(file)).Get("services").Items())
		}
	}
	return services
}

func (s *signs) readComposeFile(d *project.Folder, name string, v *variables, mayBeForDevelopment bool) {
	name, overrideName := layersOf(d, name)
	services := servicesOf(d, name)
	file := need.ComposeService{File: d.File(name)}
	var overrides *document.Node
	if overrideName != "" {
		file.Override, overrides = d.File(overrideName), d.YAML(overrideName).Get("services")
	}
	for _, service := range overrides.Items() {
		if d.YAML(name).Get("services", service.Key) == nil {
			services = append(slices.Clip(services), service)
		}
	}
	if samples := envFiles(d); !d.Has(".env") && len(samples) > 0 {
		file.EnvFile = d.File(samples[len(samples)-1])
	}
	usedByBuild := map[string]bool{}
	for _, service := range services {
		// Sail's file is one way to run any Laravel project, and lists whatever that may use.
		if strings.Contains(service.Get("image").Scalar(), "sail-") {
			mayBeForDevelopment = false
		}
		file.NamesEnvFile = file.NamesEnvFile || slices.ContainsFunc(service.Get("env_file").List(), func(entry *document.Node) bool { return path.Clean(entry.Scalar()) == ".env" })
		for _, other := range service.Get("depends_on").Items() {
			usedByBuild[cmp.Or(other.Key, other.Scalar())] = usedByBuild[cmp.Or(other.Key, other.Scalar())] || service.Get("build") != nil
		}
	}
	for _, service := range services {
		c := container{ComposeService: file, at: service.At, servesBuild: usedByBuild[service.Key]}
		c.Service = service.Key
		c.Image, _ = v.expand(service.Get("image").Scalar(), dotenv)
		id := serverOfService(service, c.Image)
		if id == "" || !serviceName().MatchString(c.Service) || slices.ContainsFunc(words(c.Service), otherEnvironments.Has) {
			continue
		}
		c.hosts = []string{c.Service, service.Get("container_name").Scalar(), service.Get("hostname").Scalar()}
		c.ports = published(slices.Concat(service.Get("ports").Items(), overrides.Get(c.Service, "ports").Items()), known().byID[id].Port, v)
		if service.Get("network_mode").Scalar() == "host" {
			c.ports = []int{known().byID[id].Port}
		}
		c.account = loginOfService(service, known().byID[id].Container.Logins, v)
		c.onDemand = !startsUnasked(d, service) || !mayBeForDevelopment
		s.of(id).containers = append(s.of(id).containers, c)
	}
}

// serverOfImage returns the id of the server that an image runs, or "".
func serverOfImage(image string) string {
	image, _, _ = strings.Cut(strings.ToLower(image), "@")
	name, _, _ := strings.Cut(path.Base(image), ":")
	if name == "server" {
		name = path.Base(path.Dir(image))
	}
	return known().byImage[name]
}

// serverOfService also knows a service that is built or extends another, by its name or by its Dockerfile's folder.
func serverOfService(service *document.Node, image string) string {
	if id := serverOfImage(image); id != "" {
		return id
	} else if image != "" && service.Get("build") == nil {
		return ""
	}
	build := service.Get("build")
	names := slices.Concat([]string{service.Key, service.Get("extends", "service").Scalar()},
		words(cmp.Or(build.Scalar(), build.Get("context").Scalar())), words(build.Get("dockerfile").Scalar()))
	for _, name := range names {
		if id := known().byImage[name]; id != "" {
			return id
		}
	}
	return ""
}

func published(entries []*document.Node, own int, v *variables) []int {
	var ports []int
	for _, entry := range entries {
		written, _ := v.expand(cmp.Or(entry.Scalar(), entry.Get("published").Scalar()+":"+entry.Get("target").Scalar()), dotenv)
		if parts := publishedPort().FindStringSubmatch(written); parts != nil && parsePort(parts[2]) == own {
			ports = slices.Insert(ports, 0, parsePort(parts[1]))
		} else if parts != nil {
			ports = append(ports, parsePort(parts[1]))
		}
	}
	return slices.DeleteFunc(ports, func(port int) bool { return port == 0 })
}
