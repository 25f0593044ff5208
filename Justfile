set positional-arguments

# List the recipes
default:
    @just --list

# Run an experiment; with no arguments, the quick start
run *arguments:
    cargo run --release -- run "$@"

# Run every test
test:
    cargo test --workspace

# The same with `ldi-gpu`, which needs a Vulkan or Metal adapter; Mesa's software one will do
test-gpu:
    cargo test --workspace --features gpu

# Install the Python package into target/venv, and run its tests
test-python: package
    target/venv/bin/pytest

# Check the formatting, and run clippy and rustdoc with warnings denied
lint:
    cargo fmt --all --check
    cargo clippy --workspace --all-targets -- -D warnings
    RUSTDOCFLAGS="-D warnings" cargo doc --workspace --no-deps

# Write the generated pages of docs/reference from the declarations
docs: (generate "backends" "target/release/nearmiss list --markdown") (generate "keys" "target/release/nearmiss schema --markdown") \
      (generate "commands" "sh .ci/help-pages target/release/nearmiss")

[private]
generate page command: build
    { sed '/^<!-- `just docs`/q' docs/reference/$1.md; echo; $2; } >target/$1.md
    mv target/$1.md docs/reference/$1.md

# Print the README's speed-ups over FCL, and any slowdown since a commit. Needs FCL, such as Debian's libfcl-dev
bench *commit:
    python3 bench/headline.py "$@"

# Reproduce the other figures of docs/performance.md. Keep the machine quiet
bench-all: peers (measure "cliffs") (measure "threads") (measure "refit") (measure "million-bodies") (measure "field-memory") \
       (measure "ldi-scaling") (measure "resolution") (measure "convex-concave") (measure "deforming-pair") \
       (measure "peers") (measure "duel") (measure "many-proxies") (measure "robots") (measure "robot-scaling")
    cargo run --release --example empty -- run --set backends=empty --set query=intersect --out runs/empty --overwrite

# The figures that are measured on public data: a folder with meshes/, the cases of bench/libraries.py, ccd/ and robots/
bench-data folder: peers (bench-ccd folder / "ccd")
    python3 bench/libraries.py "$1"
    python3 bench/robots.py "$1/robots"
    target/release/nearmiss run experiments/field-memory.yaml --out runs/field-memory-meshes --overwrite \
        --set "scenes.0.mesh={file: $1/meshes/fandisk.obj}" --set "scenes.1.mesh={file: $1/meshes/spot.obj}"

# Build the plug-ins of FCL, Coal, libccd and Tight-Inclusion beside the binary, where their libraries are present
peers: build
    target/release/nearmiss peers

# Count how often a backend is called different from itself, and how often a slowdown of 10% is found
bench-calibration runs="200":
    cargo run --release --example calibration -- "$1"

# Set the tuner against a full grid
bench-tuner: build
    python3 bench/tuner.py

# Time 10,000 trials that have next to nothing to do
bench-sweep: build
    bash -c 'time target/release/nearmiss run experiments/many-trials.yaml --overwrite 2>/dev/null | tail -n 1'

# Time `ccd-inclusion` beside Tight-Inclusion, on a folder with vertex-face/ and edge-edge/
bench-ccd folder: build
    python3 -m venv target/venv
    target/venv/bin/pip install --quiet ipctk numpy
    target/venv/bin/python bench/continuous.py "$1"

# Time the Python package's calls, and its `Scene` beside FCL's manager
bench-python: package
    target/venv/bin/pip install --quiet python-fcl
    target/venv/bin/python bench/package.py

[private]
package:
    python3 -m venv target/venv
    target/venv/bin/pip install --quiet . pandas pytest scipy trimesh

# Run the library's tests on an emulated 64-bit ARM, and check all code for macOS and Windows. Needs Debian, and root to install
platforms:
    .ci/platforms

# Start a one-node Slurm, and hold a submitted run to a whole one. Needs root
slurm-test: build
    .ci/slurm target/release/nearmiss

[private]
measure name: (run ("experiments/" + name + ".yaml") "--overwrite")

[private]
build:
    cargo build --release

# Measure the time and memory of loading meshes of these sizes, in each format. Linux only
bench-load *triangles:
    cargo run --release -p nearmiss-core --example load -- "$@"

# Fuzz parsers for this many seconds each. Needs `cargo install cargo-fuzz`
fuzz seconds="60" *targets="obj off ply stl gltf collada rig urdf srdf table experiment scene protocol journal stored":
    for target in {{ targets }}; do mkdir -p fuzz/corpus/$target && \
        cargo fuzz run --sanitizer none --release --debug-assertions --codegen-units 4 $target \
        fuzz/corpus/$target fuzz/seeds/$target -- -max_total_time={{ seconds }} -timeout=10 || exit; done

# Run the headline experiments and the textbooks' claims again, into reports/. Keep the machine quiet
reports: peers (report "five-families") (report "peers") (report "scaling") (report "tunnelling") (report "ccd-solvers") (report "convex") claims

# Test the textbooks' claims again, into reports/claims. Keep the machine quiet
claims: build claims-meshes
    for file in experiments/claims/*.yaml; do \
        target/release/nearmiss run $file --out runs/claims/$(basename $file .yaml) --overwrite || exit; done
    rm -rf reports/claims
    target/release/nearmiss claims runs/claims/* --out reports/claims

# Fetch the real meshes of the claims: CGAL's sample data, from Debian's package libcgal-demo
claims-meshes:
    mkdir -p experiments/claims/meshes
    cd experiments/claims/meshes && if [ ! -f fandisk.off ]; then apt-get download libcgal-demo && \
        dpkg-deb --fsys-tarfile libcgal-demo_*.deb | tar -xO --wildcards '*/data.tar.gz' | tar -xz --strip-components=2 \
        $(printf 'data/meshes/%s.off ' bunny00 armadillo elephant couplingdown fandisk) && rm libcgal-demo_*.deb; fi

[private]
report name: build
    rm -rf reports/{{ name }}
    target/release/nearmiss run experiments/{{ name }}.yaml --out reports/{{ name }}
    # The manifest is committed, so a library that a plug-in loaded keeps its name and hash, but not its folder.
    perl -pi -e 's|("path": ")/[^"]*/|$1|' reports/{{ name }}/manifest.json
