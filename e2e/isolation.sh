# Sourced by the scripts that run other people's programs, which set $repo first. Those programs are
# installed outside the repository, run with no network but loopback, and see none of the user's variables.

PATH=$PATH:/usr/sbin:/sbin
cache=${XDG_CACHE_HOME:-$HOME/.cache}

fail() {
  echo "$0: $*" >&2
  exit 1
}

# The process namespace ends the daemons that some agents leave behind. The shell stays as its first
# process, to reap orphans.
unshared() {
  unshare --map-root-user --net --pid --mount-proc --kill-child \
    sh -c 'ip link set lo up && "$@"; exit' sh "$@"
}

# isolated [NAME=VALUE...] COMMAND... runs in the repository, with a throwaway HOME.
isolated() {
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  trap 'exit 130' INT TERM
  cd "$repo"
  unshared env -i PATH="$PATH" HOME="$scratch" TMPDIR="$scratch" LANG=C.UTF-8 ${CI:+CI=1} \
    PLAYWRIGHT_BROWSERS_PATH="${PLAYWRIGHT_BROWSERS_PATH:-$cache/ms-playwright}" \
    ${EASEL_CHROME:+"EASEL_CHROME=$EASEL_CHROME"} EASEL_BIN="$binary" "$@"
}

# install_packages PACKAGE_JSON FOLDER installs what the file lists, unless that is done.
install_packages() {
  ! cmp -s "$1" "$2/node_modules/.installed" || return 0
  [ ! -e "$2/package.json" ] || grep -qF "$(grep '"name"' "$1")" "$2/package.json" ||
    fail "$2 holds another npm project. Choose a folder of its own."
  echo "Installing into $2"
  mkdir -p "$2"
  cp "$1" "$2"
  npm install --prefix "$2" --ignore-scripts --no-audit --no-fund
  cp "$1" "$2/node_modules/.installed"
}

[ "$(uname -s)" = Linux ] ||
  fail "isolation needs Linux's network namespaces. Run this in a Linux container or virtual machine."
for need in unshare:util-linux ip:iproute2 git:git node:Node.js npm:Node.js; do
  command -v "${need%:*}" >/dev/null || fail "${need%:*} is missing. Install ${need#*:}."
done
why=$(unshared true 2>&1) || fail "cannot isolate ($why).
This needs user namespaces. On Ubuntu: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0. In Docker: --privileged."

binary=$(realpath -m "${EASEL_BIN:-$repo/bin/easel}")
[ -x "$binary" ] || fail "there is no binary at $binary. Run: make build"
[ -d "$repo/node_modules/@playwright/test" ] || fail "Playwright is missing. Run: npm ci"
