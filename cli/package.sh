#!/usr/bin/env bash
# Usage: package.sh BUILT OUTPUT
# Packs the incan, incan.1 and incan.bash of the folder BUILT as a .deb in the folder OUTPUT, and prints its path.
set -euo pipefail
umask 022

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
built=$1
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
tree=$stage/debian/incan

install -D --strip "$built/incan" "$tree/usr/bin/incan"
install -D -m 644 "$built/incan.1" "$tree/usr/share/man/man1/incan.1"
gzip -9n "$tree/usr/share/man/man1/incan.1"
install -D -m 644 "$built/incan.bash" "$tree/usr/share/bash-completion/completions/incan"
install -D -m 644 "$root/LICENSE" "$tree/usr/share/doc/incan/copyright"

# dpkg-shlibdeps works only in a source package, so it gets the least of one.
mkdir "$tree/DEBIAN"
printf 'Source: incan\n\nPackage: incan\nArchitecture: any\n' >"$stage/debian/control"
libraries=$(cd "$stage" && dpkg-shlibdeps -O "$tree/usr/bin/incan")
version=$("$built/incan" --version | cut -d ' ' -f 2)
architecture=$(dpkg --print-architecture)

cat >"$tree/DEBIAN/control" <<EOF
Package: incan
Version: $version
Architecture: $architecture
Maintainer: ${DEBFULLNAME:-The incan authors} <${DEBEMAIL:-root@localhost}>
Section: devel
Priority: optional
Installed-Size: $(du -sk "$tree/usr" | cut -f 1)
Depends: ${libraries#shlibs:Depends=}
Suggests: bash-completion, rustc
Description: toolchain for the Incan language
 Checks, tests and runs Incan programs on a bytecode machine. With rustc
 installed, it also builds them as native executables.
EOF

package=$2/incan_${version}_$architecture.deb
dpkg-deb --root-owner-group --build "$tree" "$package" >&2
echo "$package"
