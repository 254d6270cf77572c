package cure

// Sources returns where cures come from, in the order in which they are tried: those that the log names, then those that it only suggests.
func Sources() []Source {
	return []Source{
		nextProvider, systemServers, certificates, pythonImports, pythonReleases,
		withoutEmptyValues, namedInSample, namedInEnvFile, unsetVariables, unsetAddresses, unknownLogins, flaskApplication,
		pythonTests, pythonInstall, toolchains, unlockedCargo,
		fromRules, missing, stoppedServers, searchPaths, defaultConfiguration, compilerFlags, fileList,
		featuresOfCI, otherVersions, withoutDocumentation, hinted, reconfigure, anyEnvFile, pythonOfItsDay, npmOfItsDay, otherTests, fallbacks,
	}
}
