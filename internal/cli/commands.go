package cli

import "github.com/spf13/cobra"

// addCommands lists the commands as the help shows them: what most people need comes first.
func (a *app) addCommands(root *cobra.Command) {
	for _, group := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"To get a project building:", []*cobra.Command{
			a.setupCommand(), a.upCommand(), a.checkCommand(), a.installCommand(), a.startCommand(), a.stopCommand(), a.runCommand(), a.shellCommand(), a.uninstallCommand(),
		}},
		{"To find out more:", []*cobra.Command{a.whyCommand(), a.explainCommand(), a.providesCommand(), a.scanCommand(), a.envCommand()}},
		{"For maintainers:", []*cobra.Command{a.exportCommand(), a.consentCommand()}},
		{"For coding agents:", []*cobra.Command{a.registerCommand(), a.unregisterCommand(), a.mcpCommand(), a.hookCommand()}},
	} {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, command := range group.commands {
			command.GroupID = group.title
			root.AddCommand(command)
		}
	}
}
