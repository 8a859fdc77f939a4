# Installs bun from its makers' npm packages, so that the host needs only node and npm.
npm ci --prefix packages --ignore-scripts --no-audit --no-fund
mkdir -p /opt/bench/bin
mv packages/node_modules/@oven/bun-linux-*/bin/bun /opt/bench/bin/
rm -r packages/node_modules/@oven
mv packages/node_modules /opt/bench/
ln -s bun /opt/bench/bin/bunx
ln -s ../node_modules/.bin/tsc /opt/bench/bin/
bun --version
