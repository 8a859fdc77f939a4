# The installation behind any virtual environment.
python=$(python3 -I -c 'import os, sys; print(os.path.realpath(sys._base_executable))')
report program python3 "$python"
report program python "$python"
"$python" -I -c 'import glob, os, platform, sysconfig
paths = sysconfig.get_paths()
print("version", platform.python_version(), sep="\t")
extensions = glob.glob(os.path.join(glob.escape(paths["platstdlib"]), "lib-dynload", "*.so"))
time_zones = (sysconfig.get_config_var("TZPATH") or "").split(":")
for path in [paths["stdlib"], paths["platstdlib"], paths["include"], *time_zones, *sorted(extensions)]:
    print("path", path, sep="\t")
print("hide", paths["purelib"], sep="\t")'
