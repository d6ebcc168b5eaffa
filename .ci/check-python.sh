#!/usr/bin/env bash
# Installs the Python package in three ways, each into a fresh environment outside the checkout. Then it tests
# the one wheel on the oldest and the newest Python and NumPy.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=.ci/common.sh
source .ci/common.sh

root=$PWD
oldest_python=$(sed -n 's/^requires-python = ">=\(.*\)"$/\1/p' pyproject.toml)
oldest_numpy=$(sed -n 's/^dependencies = \["numpy>=\([0-9.]*\),.*/\1/p' pyproject.toml)
newest_python=3.14
for version in "$oldest_python" "$newest_python"; do
    need_conda "$ISA_CACHE/python-$version" "python=$version"
done

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$root/target} PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_NO_COMPILE=1

# Makes the environment $1 anew, with the Python version $2.
fresh() {
    "$ISA_CACHE/python-$2/bin/python" -m venv --clear "$work/$1"
}

# Installs the pip argument $1, which must bring nothing but NumPy, and calls it. Each time the environment
# has the same path, as PyO3 is built again for any other.
check_install() {
    echo "--> pip install $1"
    fresh user "$newest_python"
    "$work/user/bin/pip" install -q "$1"
    [[ $("$work/user/bin/pip" freeze | sed 's/[ =].*//' | paste -sd' ') == 'cpumath numpy' ]]
    (cd "$work" && user/bin/python -c 'import cpumath; assert cpumath.exact.sum(cpumath.exp2([1, 2])) == 6')
}

# Runs the package's tests, and NumPy's own under the patch, in the environment $1.
run_tests() {
    local python=$work/$1/bin/python pytest=(-m pytest -q -p no:cacheprovider --disable-warnings)
    cd "$work"
    "$python" -c 'import sys, numpy; print("--> Python", sys.version.split()[0], "with NumPy", numpy.__version__)'
    "$python" "${pytest[@]}" -rs "$root/crates/cpumath-py/tests" "${@:2}"
    "$python" -m cpumath "${pytest[@]}" --pyargs numpy._core.tests.test_{umath,umath_accuracy,ufunc,half} |
        grep -v '%]$'
}

# A repository of the files as they are now, committed or not. Its clone is the newest copy of them, so it
# is built first, and cargo finds nothing to do for the others.
git init -q "$work/repository"
git ls-files -z --cached --others --exclude-standard | tar -c --null --ignore-failed-read -T - | tar -x -C "$work/repository"
git -C "$work/repository" add .
git -C "$work/repository" -c user.name=ci -c user.email=ci@example.invalid commit -q -m Snapshot

check_install "git+file://$work/repository"
check_install .
"$work/user/bin/pip" wheel -q --no-deps --wheel-dir "$work" .
wheel=$(echo "$work"/cpumath-*-"cp${oldest_python/./}"-abi3-*.whl)
check_install "$wheel"

tools=(pytest hypothesis mpmath ml_dtypes)
(
    fresh oldest "$oldest_python"
    "$work/oldest/bin/pip" install -q "$wheel" "numpy==$oldest_numpy" "${tools[@]}"
    # One array of 4 GiB at a time is enough.
    run_tests oldest -k 'not 2_to_the_31'
) >"$work/oldest.log" 2>&1 &
oldest=$!
(
    "$work/user/bin/pip" install -q "${tools[@]}" mypy pandas xarray 'dask[array]' distributed scipy
    # The tests skip what needs a missing package.
    "$work/user/bin/python" -c 'import pandas, xarray, dask.array, distributed'
    run_tests user
    user/bin/python -m mypy.stubtest cpumath
    user/bin/python "$root/crates/cpumath-py/tools/bench.py" --length 8 --rounds 1 | tail -2
) &
status=0
wait $! || status=1
wait "$oldest" || status=1
cat "$work/oldest.log"
exit "$status"
