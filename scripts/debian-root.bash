#!/bin/bash
# Functions that make a Debian root and run commands in it, for clean-debian and in-debian13 to source. They need root.

# Runs a command in mount and process namespaces of its own. Its mounts and processes end with it, or with this script.
isolated() {
    setpriv --pdeathsig KILL unshare --mount --pid --mount-proc --kill-child bash -ec '"$@"; exit' - "$@"
}

# usage: make_root RELEASE ROOT
make_root() {
    if ! command -v debootstrap >/dev/null; then
        apt-get --quiet update || true
        apt-get --quiet --yes --no-install-recommends install debootstrap debian-archive-keyring
    fi
    echo "Installing Debian $1 in $2"
    install --directory --mode=755 "$2"
    isolated debootstrap --variant=minbase "$1" "$2" | sed -n '/^[EW]:/p'
} >&2

# usage: run_in_root ROOT START [--share FOLDER]... [NAME=VALUE]... COMMAND...
#
# The command starts in the folder START. Each shared folder of this machine appears read-only, at the same path.
run_in_root() {
    isolated enter_root "$@"
}

enter_root() {
    local root=$1 folder=$2
    shift 2
    mount --bind "$root" "$root"
    mount --rbind /dev "$root/dev"
    mount --rbind /sys "$root/sys"
    mount --types proc proc "$root/proc"
    mount --types tmpfs tmpfs "$root/tmp"
    while [[ $1 == --share ]]; do
        mount --bind --read-only --mkdir "$2" "$root$2"
        shift 2
    done

    # The root reaches the network as this machine does, with any proxy and its certificate.
    cp /etc/hosts /etc/resolv.conf /etc/ssl/certs/ca-certificates.crt "$root/etc"
    local name variables=(HOME=/root LANG=C.UTF-8 PATH=/usr/local/bin:/usr/sbin:/usr/bin)
    variables+=({SSL_CERT_FILE,PIP_CERT,NODE_EXTRA_CA_CERTS,CARGO_HTTP_CAINFO}"=/etc/ca-certificates.crt")
    for name in {http,https,no}_proxy {HTTP,HTTPS,NO}_PROXY; do
        [[ ! -v $name ]] || variables+=("$name=${!name}")
    done

    # Under chroot the kernel would refuse the sandbox its namespaces.
    mkdir -p "$root/.host"
    pivot_root "$root" "$root/.host"
    hash -r
    umount --lazy /.host
    cd "$folder" || return
    env --ignore-environment "${variables[@]}" "$@"
}
export -f enter_root
