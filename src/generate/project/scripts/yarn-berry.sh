# This Yarn reads nothing of npm's, and by default writes no node_modules.
grep -qs '^npmRegistryServer' .yarnrc.yml ~/.yarnrc.yml ||
  export YARN_NPM_REGISTRY_SERVER=$(npm config get registry --no-workspaces)
[[ -z ${https_proxy:-} ]] || export YARN_HTTPS_PROXY=$https_proxy
touch yarn.lock
YARN_NODE_LINKER=node-modules YARN_ENABLE_GLOBAL_CACHE=true YARN_ENABLE_TELEMETRY=false \
  YARN_CHECKSUM_BEHAVIOR=update yarn install --no-immutable
