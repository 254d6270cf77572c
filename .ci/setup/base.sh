#!/usr/bin/env bash
# The linter, the release tool, and the real package managers and shells that the tests drive.
. "$(dirname "$0")/helpers.bash"

debian_packages sudo iproute2 curl git python3 dpkg-dev nix-bin dnf rpm createrepo-c zypper \
  pacman-package-manager makepkg libarchive-tools zsh fish strace
conda_packages lint golangci-lint goreleaser
npm_packages mise --ignore-scripts @jdxcode/mise-linux-x64@2026.9.15
ln -sf "$TOOLS"/lint/bin/{golangci-lint,goreleaser} "$TOOLS"/mise/node_modules/@jdxcode/mise-linux-x64/bin/mise "$TOOLS/bin/"
