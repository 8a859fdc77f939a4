# Installs TypeScript and tsx, which also runs enums and imports with no extension, and the reporter that the test gate reads.
npm ci --prefix packages --ignore-scripts --no-audit --no-fund
mkdir -p /opt/bench/bin
mv packages/node_modules reporter.mjs /opt/bench/
ln -s ../node_modules/.bin/{esbuild,tsc,tsx} /opt/bench/bin/
esbuild --version
