"""Does what an editable install would, with no source at hand: imports lead to the sandbox's workspace."""

import json
import subprocess
import sys
import sysconfig
from pathlib import Path

project = json.loads(Path(sys.argv[1]).read_text())
site = Path(sysconfig.get_path("purelib"))

for package in project["packages"]:
    name, version = package["name"], package["version"]
    # A dependency may have brought in a published copy, which would hide the source and might hold the fix.
    subprocess.run([sys.executable, "-m", "pip", "uninstall", "-qqy", name], check=True)
    info = site / f"{name.replace('-', '_')}-{version}.dist-info"
    info.mkdir()
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n")
    with open(info / "entry_points.txt", "w") as file:
        for group, entries in package["entryPoints"].items():
            print(f"[{group}]", *(f"{key} = {value}" for key, value in entries.items()), sep="\n", file=file)
    for command, target in package["entryPoints"]["console_scripts"].items():
        program = Path(sysconfig.get_path("scripts"), command)
        program.write_text(f"#!{sys.executable}\nimport pkgutil, sys\nsys.exit(pkgutil.resolve_name({target!r})())\n")
        program.chmod(0o755)

(site / "workspace.pth").write_text("".join(f"{Path('/workspace', root)}\n" for root in project["roots"]))
