# Yarn would ask its own mirror of the public registry, whatever registry the host names.
YARN_REGISTRY=$(npm config get registry --no-workspaces)
export YARN_REGISTRY
[[ ! -f yarn.lock ]] || sed -i -E "s#https?://registry\.(yarnpkg|npmjs)\.[a-z]+/#${YARN_REGISTRY%/}/#" yarn.lock
yarn install --non-interactive --ignore-engines --no-progress
