# shellcheck shell=sh
# Installing packages and building, for quickstart, check and .ci/run.

build_packages='gcc make autoconf automake pkg-config libc6-dev libglib2.0-dev libcjson-dev
libxxhash-dev libassimp-dev libstb-dev libopenexr-dev ocl-icd-opencl-dev pocl-opencl-icd'
# shellcheck disable=SC2034
test_packages='python3-pytest python3-pytest-xdist python3-jsonschema python3-numpy python3-scipy
python3-pil python3-junitparser patchelf oclgrind etc1tool cmark-gfm locales groff-base'

# install_packages PACKAGE...: installs those that are missing, or says what to install.
install_packages() {
    if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian or Ubuntu. If the build fails, install your system's own of:" >&2
        echo "  $*" >&2
        return
    fi
    missing=
    for package; do
        dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
            missing="$missing $package"
    done
    [ -n "$missing" ] || return 0
    echo "Installing:$missing" >&2
    sudo=
    [ "$(id -u)" -eq 0 ] || sudo=sudo
    if [ -n "$sudo" ] && ! command -v sudo >/dev/null; then
        echo "There is no sudo: install those as root, then try again." >&2
        return 1
    fi
    # One unreachable repository need not stop us: the next command says if it matters.
    $sudo apt-get update -qq >&2 || true
    # shellcheck disable=SC2086
    $sudo env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends $missing >&2
}

# build SOURCE-DIRECTORY: builds in place, giving configure any $CONFIGURE_FLAGS.
build() (
    # shellcheck disable=SC2086
    install_packages $build_packages
    cd "$1" || exit
    echo "Building clvet" >&2
    ./autogen.sh
    if [ ! -f Makefile ] || [ -n "${CONFIGURE_FLAGS-}" ]; then
        # shellcheck disable=SC2086
        ./configure --quiet ${CONFIGURE_FLAGS-}
    fi
    make -s -j"$(nproc)" >/dev/null
)
