toolchain=$(dirname "$PWD")
cp -R . /opt/bench/project
cd /opt/bench/project
export CI=true npm_config_{audit,fund,update_notifier}=false npm_config_loglevel=error
# No sandbox has a display.
export CYPRESS_INSTALL_BINARY=0 PUPPETEER_SKIP_DOWNLOAD=1 ELECTRON_SKIP_BINARY_DOWNLOAD=1
# A Jest reporter that prints nothing.
echo 'module.exports = class {};' >/opt/bench/quiet.cjs
