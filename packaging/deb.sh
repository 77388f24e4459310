#!/bin/sh
# Usage: packaging/deb.sh .../debian/NAME VERSION MAINTAINER FOLDER
# Makes a package in FOLDER from an install that is staged in debian/NAME. `make deb` calls it.
set -eu
umask 022

source=$(cd "$(dirname "$0")/.." && pwd)
name=${1##*/} version=$2 maintainer=$3
folder=$(cd "$4" && pwd)
architecture=$(dpkg-architecture --query DEB_HOST_ARCH)

# dpkg-deb dates nothing later than this. In a release's tarball, each file has the commit's date.
if [ -z "${SOURCE_DATE_EPOCH-}" ] && [ -e "$source/.git" ]; then
    SOURCE_DATE_EPOCH=$(git -C "$source" log -1 --format=%ct)
fi
export SOURCE_DATE_EPOCH="${SOURCE_DATE_EPOCH:-$(stat -c %Y "$source/Makefile")}"

cd "$1"
library=$(find usr/lib -type f -name 'libcolmap.so.*')
strip --strip-unneeded --remove-section=.comment usr/bin/* "$library"
strip --strip-debug --enable-deterministic-archives usr/lib/*/libcolmap.a
install -D -m 644 -t "usr/share/doc/$name" "$source/README.md" "$source/CHANGELOG.md"
ln -s ../../colmap/examples "usr/share/doc/$name/examples"
gzip -9n usr/share/man/man*/* "usr/share/doc/$name"/*.md

mkdir DEBIAN
echo 'activate-noawait ldconfig' >DEBIAN/triggers
major=$(objdump -p "$library" | sed -n 's/^ *SONAME .*\.so\.//p')
echo "libcolmap $major $name (>= $version)" >DEBIAN/shlibs
find usr -type f -print0 | LC_ALL=C sort -z | xargs -0 md5sum >DEBIAN/md5sums

# dpkg-shlibdeps works only above a debian/control.
printf 'Source: %s\n\nPackage: %s\nArchitecture: any\n' "$name" "$name" >../control
depends=$(cd ../.. && dpkg-shlibdeps -O "debian/$name"/usr/bin/* "debian/$name/$library")
# In KiB, as dpkg-gencontrol counts them, so that the file system makes no difference.
size=$(find usr -printf '%y %s\n' | awk '{ n += $1 == "f" ? int(($2 + 1023) / 1024) : 1 } END { print n }')
cat - "$source/packaging/control.in" >DEBIAN/control <<CONTROL
Package: $name
Version: $version
Architecture: $architecture
Maintainer: $maintainer
Installed-Size: $size
Depends: ${depends#shlibs:Depends=}
CONTROL

chmod -R u=rwX,go=rX,g-s .
dpkg-deb --root-owner-group -Zxz --build . "$folder/${name}_${version}_$architecture.deb"
