# shellcheck shell=bash
# Shared by the scripts in this folder.

# Toolchains and the emulator's kernel are kept here between runs.
export ISA_CACHE=${ISA_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/isa}

apt_get() {
    local sudo=()
    ((EUID == 0)) || sudo=(sudo)
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=300 -qq "$@"
}

# Installs those of the named Debian packages that are missing.
need_packages() {
    local package missing=()
    for package; do
        [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null || true) == installed ]] ||
            missing+=("$package")
    done
    if ((${#missing[@]})); then
        echo "Installing ${missing[*]}" >&2
        apt_get update >/dev/null
        apt_get install -y --no-install-recommends "${missing[@]}" >/dev/null
    fi
}

# Puts node 20 or later on the path.
need_node() {
    node -e 'process.exit(parseInt(process.versions.node) < 20 ? 1 : 0)' 2>/dev/null && return
    need_conda "$ISA_CACHE/node" nodejs=22
    PATH=$ISA_CACHE/node/bin:$PATH
}

# Installs conda-forge packages into the folder $1, unless an earlier run did.
need_conda() {
    local folder=$1
    shift
    [[ -e $folder.ok ]] && return
    rm -rf "$folder"
    micromamba create -q -y -p "$folder" -c conda-forge "$@" >&2
    touch "$folder.ok"
}
