# An environment of its own, so that no package on the host changes how tests run.
# Its bin folder leads the PATH, so a toolchain that extends this one can call `pip install`.
python=$(realpath "$(command -v python3)")
"$python" -m venv --without-pip /opt/bench

# The first pip is the wheel that comes with Python. Debian's Python has none, and has the python3-pip package.
wheels=("$("$python" -I -c 'import sysconfig; print(sysconfig.get_path("stdlib"))')"/ensurepip/_bundled/pip-*.whl)
PYTHONPATH=$wheels "$python" -m pip --python /opt/bench/bin/python install --quiet --only-binary :all: -r requirements.txt

# Unlike pytest's own script, this finds the project in the current folder, as the test gate does.
printf '#!/bin/sh\nexec /opt/bench/bin/python -m pytest "$@"\n' >/opt/bench/bin/pytest
