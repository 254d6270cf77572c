package lang

import (
	"cmp"
	"path"

	"prereq/internal/scan/steps"

	"prereq/internal/need"
)

func planPHP(p *steps.Part) {
	why, required := p.Requires("composer")
	if !required || !p.Has("composer.json") || p.IsBuiltAbove("composer.json") {
		return
	}
	manifest := p.JSON("composer.json")
	vendor := cmp.Or(manifest.Get("config", "vendor-dir").Scalar(), "vendor")
	install := p.Step(need.Deps, why, "composer", "install")
	install.Inputs, install.Proofs = []string{"composer.json"}, []string{path.Join(vendor, "autoload.php")}
	load := p.Step(need.Prove, why, "php", "-r", `require $argv[1]; echo "the autoloader loads\n";`, steps.AsArgument(install.Proofs[0]))
	load.Proves = need.Loads
	p.Add(p.Locking(install, "composer.lock"), load)

	if script := manifest.Get("scripts", "test"); script != nil {
		p.Run(need.Test, need.Evidence{Place: script.At, Why: "the script test"}, "composer", "run-script", "--timeout=0", "test")
	} else if phpunit := manifest.Get("require-dev", "phpunit/phpunit"); phpunit != nil {
		p.Run(need.Test, need.Evidence{Place: phpunit.At, Why: "PHPUnit tests"}, "composer", "exec", "phpunit")
	}
	if p.Has("artisan") {
		laravel := p.Because("artisan", "Laravel application")
		p.Run(need.Script, laravel, "php", "artisan", "key:generate")
		p.Run(need.Migrate, laravel, "php", "artisan", "migrate")
		p.Run(need.Launch, laravel, "php", "artisan", "serve")
	}
	if at, found := p.Text("composer.json").Index("doctrine/doctrine-migrations-bundle"); found && p.Exists("bin/console") {
		p.Run(need.Migrate, need.Evidence{Place: at, Why: "Doctrine migrations"}, "php", "bin/console", "doctrine:migrations:migrate")
	}
}
