#!/bin/bash
# Sourced by the scripts that run pytest on the build that `cargo test` has made, from the repository's root.

# usage: exec_pytest LIST ARGUMENT...    LIST is that of scripts/python-tools
exec_pytest() {
    local tools
    tools=$(scripts/python-tools "$1")
    DIORAMA_BINARY=${DIORAMA_BINARY:-$(realpath "${CARGO_TARGET_DIR:-target}/debug/diorama")}
    # Compiled modules are kept beside the tools, since the repository may be read-only.
    unset PYTHONDONTWRITEBYTECODE
    export DIORAMA_BINARY PYTHONPYCACHEPREFIX=$tools/../compiled PYTEST_DISABLE_PLUGIN_AUTOLOAD=1
    exec "$tools/python" -m pytest --quiet -p no:cacheprovider "${@:2}"
}
