package python

import (
	_ "embed"
	"strings"
)

//go:embed imports.txt
var imports string

// Distribution returns the requirement that provides a module, from what the project has written and else from prereq's own table.
// It never guesses: anyone may register a name that is only likely.
func Distribution(module string, written map[string]Requirement) (string, bool) {
	for name := module; ; {
		if _, rest, found := strings.Cut(imports, "\n"+name+" "); found {
			known, _, _ := strings.Cut(rest, "\n")
			r, _ := Parse(known)
			// The project may have chosen another build of it, such as opencv-python for opencv-python-headless.
			for _, own := range []string{r.Name, strings.TrimSuffix(r.Name, "-headless"), strings.TrimSuffix(r.Name, "-cpu")} {
				if written[own].Text != "" && r.Name != "setuptools" {
					return written[own].Text, true
				}
			}
			return known, true
		}
		plain := Normalize(name)
		for _, spelling := range []string{plain, "python-" + plain, "py" + plain, "py-" + plain, plain + "-python", plain + "-py", "django-" + plain, plain + "-client", plain + "-sdk", plain + "-python-sdk", plain + "-core"} {
			if r, listed := written[spelling]; listed {
				return r.Text, true
			}
		}
		last := strings.LastIndex(name, ".")
		if last < 0 {
			return "", false
		}
		name = name[:last]
	}
}
