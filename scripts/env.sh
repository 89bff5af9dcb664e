# shellcheck shell=bash
# Sourced by every script: moves to the project's root, and finds the tools that scripts/setup put in .tools/.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# shellcheck disable=SC2034 # It names the archives of the other scripts.
version=$(sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
tools=$PWD/.tools
PATH=$tools/cargo/bin:$PATH:$tools/conda/bin:$tools/npm/node_modules/.bin:$tools/python/bin:$tools/checks/bin

have() {
  command -v "$1" >/dev/null
}

# Says whether a check's tool is there. If not, the check is reported as skipped, and in CI that is a failure.
can_check_with() {
  have "$1" && return
  echo "skipped: $2, since $1 is not installed" >&2
  [[ -z ${CI:-} ]] || exit 1
  return 1
}

# Runs a command with the Rust that can build for wasm. Its output has a folder of its own, since two versions of Rust
# that share one keep rebuilding it.
with_wasm_rust() {
  if [[ -x $tools/conda/bin/rustc ]]; then
    PATH=$tools/conda/bin:$PATH CARGO_TARGET_DIR=$PWD/target/wasm "$@"
  else
    "$@"
  fi
}
