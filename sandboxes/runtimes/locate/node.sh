node=$(node -p process.execPath)
report version "$("$node" --version)"
report program node "$node"

# The `npm` beside it may be a version manager's script. Distributions keep npm apart from Node.
npm=${node%/*/*}/lib/node_modules/npm
[[ -d $npm ]] || npm=$(dirname "$(realpath "$(command -v npm)")")/..
report program npm "$npm/bin/npm-cli.js"
report program npx "$npm/bin/npx-cli.js"
report path "$npm"
