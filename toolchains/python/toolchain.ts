import type { ToolchainDefinition } from "../toolchain.ts";
import { parsePytestReport } from "./report.ts";

const REPORT = "/tmp/pytest.xml";

// As `python3 -m pytest`, but pytest is imported before the workspace can stand in for it.
const PYTEST = `python3 -P -c 'import os, sys, pytest; sys.path.insert(0, os.getcwd()); sys.exit(pytest.main())'`;

export default {
  env: {
    // Bytecode is trusted by size and whole second, so it would hide a quick edit.
    PYTHONDONTWRITEBYTECODE: "1",
    PYTHONHASHSEED: "0",
    PIP_DISABLE_PIP_VERSION_CHECK: "1",
  },
  runtimes: { python: "3.15" },
  version: "python3 -V",
  // Only packages are checked: a scratch script with a syntax error breaks nothing.
  build: `shopt -s nullglob globstar; files=()
    for init in */__init__.py src/*/__init__.py; do files+=("\${init%/*}"/**/*.py); done
    python3 -I -c 'import sys
for path in sys.argv[1:]: compile(open(path, "rb").read(), path, "exec")' "\${files[@]}"`,
  test: `rm -f ${REPORT}
    ${PYTEST} -qq -rN --tb=short --maxfail=0 --continue-on-collection-errors \\
      -o cache_dir=/tmp/pytest-cache -o junit_suite_name= --junitxml=${REPORT}
    status=$?; cat ${REPORT} 2>/dev/null; exit $status`,
  parseReport: parsePytestReport,

  // In each file, so that code which spares only the tests that import it is caught as well.
  addCanaries: (tests, newName) =>
    tests.map(({ path, text }) => {
      const canary = newName();
      return { path, text: `${text}\n\n\ndef test_${canary}(): assert not "${canary}"\n` };
    }),

  testFiles: ["**/test_*.py", "**/*_test.py"],
  testSupport: [
    "**/{tests,test,testdata}/**",
    "**/conftest.py",
    "**/{pytest.ini,.pytest.ini,pytest.toml,.pytest.toml,pyproject.toml,tox.ini,setup.cfg}",
    // Registers a plugin that pytest loads unasked.
    "**/entry_points.txt",
    "{,src/}{pytest,sitecustomize,usercustomize}{.py,/**}",
    "{setup.py,requirements*.txt}",
  ],
  ignore: ["__pycache__", "*.pyc", ".pytest_cache", ".venv", "/venv", "*.egg-info", ".coverage"],
} satisfies ToolchainDefinition;
