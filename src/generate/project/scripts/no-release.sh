# With no lock file, a tool that depends on the project brings its newest release.
release=$(@FIND@)
if [[ $release ]]; then
  echo "The dependencies hold a release of the project itself, in which a model could find the fixes: $release." \
    "Add --setup with a command that installs one older than your commits."
  exit 1
fi
