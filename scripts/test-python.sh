#!/bin/sh
# Lints, builds and tests the Python package. Arguments go to pytest.
#
#   VENV     the virtual environment, made if it is missing [default: .venv]
#   PYTHON   the interpreter to make it with [default: python3]
#   PROFILE  the Cargo profile of the wheel; dev builds sooner [default: release]
set -eu
cd "$(dirname "$0")/.."

venv=${VENV:-.venv}
[ -x "$venv/bin/python" ] || "${PYTHON:-python3}" -m venv "$venv"
VIRTUAL_ENV=$(cd "$venv" && pwd)
PATH=$VIRTUAL_ENV/bin:$PATH
export VIRTUAL_ENV PATH

# Older versions of pip cannot install a dependency group themselves.
python -c 'import tomllib
with open("pyproject.toml", "rb") as project:
    print(*tomllib.load(project)["dependency-groups"]["dev"], sep="\n")' >"$VIRTUAL_ENV/dev.txt"
python -m pip install --quiet --no-compile --requirement "$VIRTUAL_ENV/dev.txt"

ruff check .
ruff format --check .
mypy

# The tests run on the wheel, as users get it.
wheels=$(mktemp -d)
trap 'rm -rf "$wheels"' EXIT
maturin build --profile "${PROFILE:-release}" --out "$wheels"
python -m pip install --quiet --force-reinstall --no-deps "$wheels"/*.whl

if "${JAVA_HOME:+$JAVA_HOME/bin/}java" -version >/dev/null 2>&1; then
    pytest "$@"
else
    pytest -m "not spark" "$@"
    echo "Java is missing, so the Spark tests did NOT run. They need Java 17 or later." >&2
fi
