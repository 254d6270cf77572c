package lang

import (
	"prereq/internal/document"
	"prereq/internal/python"
	"prereq/internal/scan/project"
)

// LoosePython reads a web application that lists no requirements. The cures add what it imports beyond its framework.
func LoosePython() project.Reader {
	return project.Reader{Read: func(root *project.Folder) {
		if root.IsService() || root.Workspace {
			return
		}
		if file, framework := webApplication(root); framework != nil {
			root.Service("python")
			root.Require("python", root.At(file), "Python application")
			root.Require("pip", root.At(file), "installs its framework")
		}
	}}
}

// webApplication returns the file near the top that makes an application, and the distributions that run it.
func webApplication(top *project.Folder) (file string, framework []string) {
	if top.SourceFile("manage.py").Contains("django") {
		return "manage.py", []string{"django"}
	} else if file := makerOf(top, python.MakesFlaskApp); top.SourceFile(file).Contains("Flask") {
		return file, []string{"flask"}
	} else if file := makerOf(top, fastAPIApp); top.SourceFile(file).Contains("FastAPI") {
		return file, []string{"fastapi", "uvicorn"}
	}
	return "", nil
}

// makerOf returns the usual file, in a folder or one below, that has a line which makes an application.
func makerOf(top *project.Folder, line document.Pattern) string {
	for _, name := range []string{"run.py", "main.py", "server.py", "app.py", "__init__.py"} {
		for _, d := range append([]*project.Folder{top}, top.Folders()...) {
			if !d.Has(name) || d.InSideFolder() != top.InSideFolder() || d != top && d.IsService() {
				continue
			} else if _, makes := d.SourceFile(name).Find(line); makes {
				return d.File(name)[len(top.File("")):]
			}
		}
	}
	return ""
}
