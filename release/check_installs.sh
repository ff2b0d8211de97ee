#!/usr/bin/env bash
# Installs inkcel outside the checkout, and draws a model with it.
#
#   release/check_installs.sh [wheel] [crates] [cargo-git] [pip-git]      all four by default
#
# The last two install the commit at HEAD. All share CARGO_TARGET_DIR, so dependencies are compiled once.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$root/target}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
commit=$(git -C "$root" rev-parse HEAD)

draws() {
    "$1" render figure.gltf --size 64 -o figure.png
    test "$(head -c 4 figure.png | tail -c 3)" = PNG
}

package_draws() {
    draws venv/bin/inkcel
    venv/bin/python -c 'import inkcel; p = inkcel.render("figure.gltf", size=(32, 20)); assert p.shape == (20, 32, 4) and p.std() > 10'
}

check_wheel() {
    (cd "$root" && maturin build --release --out "$scratch/dist")
    python3 -m venv venv
    venv/bin/pip install --quiet "$scratch"/dist/*.whl
    package_draws
}

# The packaged crates depend on each other through the registry, where this version need not be yet.
check_crates() {
    cargo package --manifest-path "$root/Cargo.toml" --workspace --exclude inkcel-python --locked --no-verify --allow-dirty
    local version patches=() crate name
    version=$(cargo pkgid --manifest-path "$root/crates/inkcel/Cargo.toml" | sed 's/.*[#@]//')
    for crate in "$CARGO_TARGET_DIR"/package/inkcel*-"$version".crate; do
        tar -xzf "$crate"
        name=$(basename "$crate" "-$version.crate")
        [ "$name" = inkcel-cli ] || patches+=(--config "patch.crates-io.$name.path='$PWD/$name-$version'")
    done
    cargo install --path "inkcel-cli-$version" --root . "${patches[@]}"
    draws bin/inkcel
}

# Cargo takes a clone's crates for the checkout's own, so each would pass off its build as the other's.
built_afresh() {
    local clean=(cargo clean --manifest-path "$root/Cargo.toml" --release --workspace) status=0
    "${clean[@]}"
    "$@" || status=$?
    "${clean[@]}"
    return "$status"
}

check_cargo-git() {
    built_afresh cargo install --git "file://$root" --rev "$commit" --locked --root . inkcel-cli
    draws bin/inkcel
}

check_pip-git() {
    python3 -m venv venv
    built_afresh venv/bin/pip install --quiet "git+file://$root@$commit"
    package_draws
}

[ $# -gt 0 ] || set -- wheel crates cargo-git pip-git
for way in "$@"; do
    declare -F "check_$way" > /dev/null || { echo "usage: $0 [wheel] [crates] [cargo-git] [pip-git]" >&2; exit 2; }
done
for way in "$@"; do
    mkdir "$scratch/$way"
    cd "$scratch/$way"
    cp "$root/crates/inkcel-cli/tests/fixtures/figure.gltf" .
    "check_$way"
    echo "ok: $way"
done
