#!/bin/sh
# Starts this machine's binary from an MCP bundle, whose manifest can choose by system but not by processor.
platform=$(uname -sm)
case $platform in
"Darwin arm64") folder=darwin-arm64 ;;
"Darwin x86_64") folder=darwin-amd64 ;;
"Linux aarch64") folder=linux-arm64 ;;
"Linux x86_64") folder=linux-amd64 ;;
*) folder=none ;;
esac
program=$(dirname "$0")/$folder/easel
if [ ! -f "$program" ]; then
	echo "easel: this bundle has no program for $platform" >&2
	exit 1
fi
# Some clients unpack a bundle without its permissions.
[ -x "$program" ] || chmod +x "$program"
exec "$program" "$@"
