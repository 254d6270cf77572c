package cure

// Sources returns where cures come from, in the order in which they are tried.
func Sources() []Source {
	return []Source{
		nextProvider, certificates, pythonImports, pythonTests, pythonInstall, fromRules, missing, servers, searchPaths, fileList,
		hinted, reconfigure, pythonOfItsDay, otherTests, fallbacks,
	}
}
