#!/usr/bin/env bash
# Runs an x86-64 Linux program on an emulated AVX-512 CPU: Bochs, booting Debian's kernel.
#
#   .ci/run-avx512.sh PROGRAM [ARGUMENT...]      # also works as a cargo runner
#
# Each call boots a one-CPU guest with no network, stdin or host files. Variables that start with
# RUST_ or CPUMATH_ are passed in. Output appears when the guest ends.
# Bochs 2.7 computes VRSQRT14 wrongly at odd powers of two, and VCVTPS2PH at ties. Its f64 FMA
# gives 0 for a*b - round(a*b) when a = 0x1.002c63cea0e4p0 and b = 1 + 2^-52, and in like cases.
#
# Exit status: the program's; 128+N if signal N killed it; 124 after AVX512_TIMEOUT seconds (600);
# 125 if the emulation failed or the guest had no AVX-512.
set -Eeuo pipefail
trap 'exit 125' ERR
here=$(dirname "$(realpath "$0")")
# shellcheck source=.ci/common.sh
source "$here/common.sh"
die() { echo "run-avx512: $*" >&2; exit 125; }

[[ -f ${1:-} && -x $1 ]] || die "usage: $0 PROGRAM [ARGUMENT...]"
program=$(realpath -- "$1")
shift
limit=${AVX512_TIMEOUT:-600}
work=$(mktemp -d) pid=
trap '[[ $pid ]] && kill -ALRM "$pid" 2>/dev/null; rm -rf "$work"' EXIT
trap 'exit 130' INT
trap 'exit 143' TERM

need_packages bochs bochs-term bochsbios vgabios isolinux syslinux-common xorriso cpio gcc libc6-dev
# The kernel is unpacked, not installed: the host's /boot stays as it is.
kernel=$ISA_CACHE/vmlinuz
if [[ ! -e $kernel ]]; then
    apt_get update >/dev/null
    image=$(apt-cache depends linux-image-cloud-amd64 | awk '/Depends: linux-image/ { print $2 }')
    (cd "$work" && apt-get -qq -o APT::Sandbox::User="$(id -un)" download "$image")
    dpkg-deb --fsys-tarfile "$work"/*.deb | tar -xO --wildcards './boot/vmlinuz-*' >"$work/vmlinuz"
    mkdir -p "$ISA_CACHE"
    mv "$work/vmlinuz" "$kernel"
fi

# The initramfs: init, the program, its libraries, arguments and environment.
fs=$work/fs
mkdir -p "$fs"/{dev,proc,sys,tmp} "$fs$PWD" "$work/iso"
gcc -O1 -static -s -o "$fs/init" "$here/guest-init.c"
mapfile -t libs < <(ldd "$program" 2>/dev/null | sed -nE 's/^\s*(.* => )?(\/.*) \(0x.*/\2/p' || true)
for f in "$program" "${libs[@]}"; do cp -rL --parents "$(realpath -s -- "$f")" "$fs"; done
# Loading costs emulated time per byte, and debug info is most of a test program.
strip --strip-debug "$fs$program" 2>/dev/null || true
printf '%s\0' "$PWD" "$program" "$@" >"$fs/.args"
for v in "${!RUST_@}" "${!CPUMATH_@}" LD_LIBRARY_PATH; do
    if [[ -v $v ]]; then printf '%s=%s\0' "$v" "${!v}"; fi
done >"$fs/.env"
(cd "$fs" && find . -print0 | cpio -0 -o -H newc --quiet) >"$work/iso/initrd"

cd "$work"
cp "$kernel" iso/vmlinuz
cp /usr/lib/ISOLINUX/isolinux.bin /usr/lib/syslinux/modules/bios/ldlinux.c32 iso/
# clearcpuid=321,323 hides XSAVEC and XSAVES: Bochs 2.7 misreports their area's size,
# and the kernel would answer by turning all of AVX off. What follows it saves boot time.
cat >iso/isolinux.cfg <<CFG
DEFAULT linux
LABEL linux
KERNEL vmlinuz
APPEND initrd=initrd console=ttyS0,115200 panic=-1 reboot=t clearcpuid=321,323 quiet mitigations=off nokaslr cryptomgr.notests initcall_blacklist=trace_eval_init,tracer_init_tracefs
CFG
xorriso -as mkisofs -quiet -o boot.iso -b isolinux.bin -no-emul-boot -boot-load-size 4 -boot-info-table iso 2>xorriso.log ||
    die "xorriso failed: $(cat xorriso.log)"

cat >bochsrc <<CFG
memory: guest=512, host=512
cpu: model=corei7_skylake_x, count=1, ips=100000000, reset_on_triple_fault=0, ignore_bad_msrs=1
romimage: file=/usr/share/bochs/BIOS-bochs-latest, options=fastboot
vgaromimage: file=/usr/share/vgabios/vgabios.bin
display_library: term
clock: sync=none, time0=utc
plugin_ctrl: speaker=0, parallel=0, gameport=0
sound: driver=dummy
ata0-master: type=cdrom, path=boot.iso, status=inserted
boot: cdrom
com1: enabled=1, mode=file, dev=kernel.log
com2: enabled=1, mode=file, dev=stdout
com3: enabled=1, mode=file, dev=stderr
com4: enabled=1, mode=file, dev=result
log: bochs.log
panic: action=fatal
error: action=ignore
CFG
# Debian's Bochs starts in its debugger: continue, and quit if it ever stops again.
printf 'c\nquit\n' >debugger.rc
touch kernel.log stdout stderr result
rc=0
TERM=vt100 timeout --foreground -s KILL "$limit" \
    bochs-bin -q -f bochsrc -rc debugger.rc </dev/null >bochs.out 2>&1 &
pid=$!
wait "$pid" || rc=$?
pid=

cat stdout
cat stderr >&2
# Bochs's own status says nothing (1 after a clean power-off); only the guest's counts.
[[ $(<result) =~ ^exit=([0-9]+)\; ]] && exit "${BASH_REMATCH[1]}"
if ((rc == 137)); then echo "run-avx512: timed out after $limit s" >&2; exit 124; fi
tail -n 20 kernel.log bochs.out >&2
die "the guest ended without an exit status"
