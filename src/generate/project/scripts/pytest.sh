rm -f /tmp/pytest.xml
export PYTEST_ADDOPTS='-rN --tb=short --maxfail=0 --continue-on-collection-errors -o cache_dir=/tmp/pytest-cache -o junit_suite_name= --junitxml=/tmp/pytest.xml'
@TEST@
status=$?; cat /tmp/pytest.xml 2>/dev/null; exit $status
