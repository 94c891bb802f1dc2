#!/bin/bash
# Builds versions 1.0 and 2.0 of one of the installers, into build/.
#
# usage: ./build.sh inno PATH/TO/ISCC.exe    needs gcc-mingw-w64-x86-64, wine and diorama
#        ./build.sh msi                      needs gcc-mingw-w64-x86-64, wixl and msitools
set -euo pipefail

kind=${1:?"Say inno or msi."}
[[ $kind != inno ]] || compiler=$(realpath "${2:?"Give the path of ISCC.exe."}")
cd "$(dirname "$0")"

for version in 1.0 2.0; do
    mkdir -p "build/$version"
    x86_64-w64-mingw32-gcc -mwindows -s -DVERSION="\"$version\"" notes.c -o "build/$version/notes.exe"
    if [[ $kind == inno ]]; then
        diorama run --home temp -- wine "$compiler" /Q "/DVersion=$version" notes.iss
    else
        wixl --arch x64 --define "Version=$version" notes.wxs --output "build/notes-$version.msi"
        # Debian 12's wixl knows no dialogs, so they are written as the tables that an MSI keeps them in.
        msibuild "build/notes-$version.msi" -i dialogs/*.idt
    fi
done
