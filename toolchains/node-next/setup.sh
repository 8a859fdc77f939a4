# Replaces the node toolchain's packages with a larger set. Prisma's install script fetches its schema engine.
unset PRISMA_SCHEMA_ENGINE_BINARY
npm ci --prefix packages --ignore-scripts --no-audit --no-fund
node packages/node_modules/@prisma/engines/scripts/postinstall.js
mv packages/node_modules/@prisma/engines/schema-engine-* /opt/bench/schema-engine
rm -r /opt/bench/node_modules
mv packages/node_modules /opt/bench/
ln -s ../node_modules/.bin/{next,prisma} /opt/bench/bin/

# Compiles Next.js and Prisma once, so that a sandbox compiles only the task's own code. The cache is
# good for this folder only. It records the environment, which here may hold the host's credentials.
cp -r warm/. .
mkdir node_modules
ln -s /opt/bench/node_modules/* node_modules/
PRISMA_SCHEMA_ENGINE_BINARY=/opt/bench/schema-engine prisma generate
env -i PATH="$PATH" HOME="$HOME" NEXT_TELEMETRY_DISABLED=1 next build
mv .next/cache/turbopack /opt/bench/
