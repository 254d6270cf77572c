# A bundler that hashes with MD4, on a machine that is set up for production.
echo 22 >.nvmrc
echo '{"name": "shop", "scripts": {"build": "node bundle.js"}, "devDependencies": {"ms": "2.1.3"}}' >package.json
echo 'require("fs").writeFileSync("bundle", require("ms")("1s") + require("crypto").createHash("md4").digest("hex"))' >bundle.js
NODE_ENV=production setup; says openssl-legacy-provider; test -s bundle

# The same where nothing pins a version, and CI's is one that has no switch for it.
rm -r .nvmrc bundle node_modules; cp -r . ../md4; cd ../md4
printf 'jobs:\n  build:\n    steps:\n      - {uses: actions/setup-node@v2, with: {node-version: 16}}\n' | put .github/workflows/build.yml
prereq uninstall --yes >$said 2>&1; (cd - && prereq uninstall --yes) >$said 2>&1
setup; says "Node.js 16"; test -s bundle

# A conflict between peers.
fresh; echo 22 >.nvmrc
echo '{"name": "shop", "dependencies": {"react": "18.2.0", "react-dom": "16.14.0"}}' >package.json
setup; says legacy_peer_deps; test -d node_modules/react-dom

# The pnpm that wrote the lock file.
fresh; echo 18 >.nvmrc
echo '{"name": "shop", "dependencies": {"part": "link:part"}}' >package.json; echo '{"name": "part"}' | put part/package.json
printf 'lockfileVersion: 5.4\n\nspecifiers:\n  part: link:part\n\ndependencies:\n  part: link:part\n' >pnpm-lock.yaml
setup; prereq run -- pnpm --version | grep -q '^7\.'

# A Node.js from before it read a variable for certificates.
fresh; echo 6 >.nvmrc
echo '{"name": "shop", "dependencies": {"ms": "2.0.0"}}' >package.json
setup; test "$(prereq run -- node -p 'require("ms")("1s")')" = 1000

# Only a member of the workspace has tests.
fresh; echo 22 >.nvmrc
echo '{"name": "shop", "workspaces": ["packages/*"]}' >package.json
echo '{"name": "cart", "scripts": {"test": "node --test"}}' | put packages/cart/package.json
echo 'require("node:test")("adds", () => {})' >packages/cart/cart.test.js
setup --test; says '✓ tests pass.*1 passed'

# The npm that the project names, where Node.js comes with another.
fresh; echo 22 >.nvmrc
echo '{"name": "shop", "packageManager": "npm@8.15.0", "dependencies": {"ms": "2.1.3"}}' >package.json
setup; prereq run -- npm --version | grep -q '^8\.'
