# shellcheck shell=bash
# What the scripts share. Sourcing it changes to the top of the checkout.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# Debian's own Python, which has the modules that apt installs.
readonly python=/usr/bin/python3
export python

is_installed() {
  [[ $(dpkg-query -W -f '${db:Status-Status} ' "$1" "$1t64" 2>/dev/null) =~ (^| )installed ]]
}

# Debian 12's default Boost is too old, and 1.81 has a package of its own there.
boost_package() {
  if grep -qs '^12\b' /etc/debian_version; then echo libboost1.81-dev; else echo libboost-dev; fi
}

# Installs those of the Debian packages that are not there, after saying which, and how large.
need_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "This is not Debian: see to it yourself that these are installed: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do is_installed "$package" || missing+=("$package"); done
  ((${#missing[@]} > 0)) || return 0

  echo "Installing: ${missing[*]}"
  if ((EUID != 0)); then
    command -v sudo >/dev/null || { echo "As root, run: apt-get install ${missing[*]}" >&2; exit 1; }
    as_root=(sudo)
  fi
  local install=(env LC_ALL=C DEBIAN_FRONTEND=noninteractive apt-get install --no-install-recommends)
  "${as_root[@]}" apt-get update -qq
  { "${as_root[@]}" "${install[@]}" --assume-no "${missing[@]}" || true; } | grep -E '^(Need to get|After this)' || true
  "${as_root[@]}" "${install[@]}" -y -qq "${missing[@]}" >/dev/null
  # Debian starts a public server with this package, and only its program is wanted.
  if [[ " ${missing[*]} " == *" minetest-server "* && -d /run/systemd/system ]]; then
    "${as_root[@]}" systemctl disable --now minetest-server.service
  fi
}

readonly build_packages=(g++ cmake ninja-build ccache nlohmann-json3-dev libcli11-dev libfmt-dev libstb-dev libpcre2-dev
  libutfcpp-dev libarchive-dev libssl-dev libedit-dev libdw-dev libelf-dev libx11-dev libtomlplusplus-dev
  lua-luassert)

# What a built modproof loads. Newer releases add t64 to some of these names, and apt finds them all the same.
readonly runtime_packages=(libedit2 libdw1 libelf1 libssl3 libarchive13 libpcre2-8-0)
export runtime_packages

need_build_packages() { need_packages "${build_packages[@]}" "$(boost_package)" "$@"; }

# The game, and Mesa to draw it without a display.
readonly game_packages=(supertuxkart libegl1 libegl-mesa0 libgl1 libgl1-mesa-dri)
readonly test_packages=(libgtest-dev libgmock-dev librapidcheck-dev python3 python3-pytest{,-xdist} libxml2-utils xvfb pkgconf
  liblua5.{1-0,2,3,4}-dev git curl unzip python3-yaml)
readonly other_game_packages=(openttd openttd-opengfx crawl-tiles starfighter chromium-bsu extremetuxracer tuxpuck libsdl1.2-compat solarwolf
  love mrrescue minetest minetest-server libglx-mesa0
  minetest-mod-{3d-armor,basic-materials,character-creator,craftguide,currency,ethereal,homedecor,infinite-chest}
  minetest-mod-{lucky-block,maidroid,mesecons,meshport,mobs-redo,moreblocks,moreores,nether,pipeworks,protector}
  minetest-mod-{pycraft,quartz,skyblock,throwing,throwing-arrows,unified-inventory,unifieddyes,worldedit,xdecor})
readonly windows_packages=(g++-mingw-w64-x86-64-posix)
# The sources of GoogleTest and of Lua, to be built for Windows.
readonly windows_source_packages=(googletest librust-lua52-sys-dev)
readonly windows_test_packages=(wine wine64 python3-pil)
readonly packaging_packages=(dpkg-dev file)
readonly page_test_packages=(chromium chromium-driver python3-selenium python3-jsonschema)
export game_packages test_packages other_game_packages windows_packages windows_test_packages
export windows_source_packages packaging_packages page_test_packages

# Runs two commands at once, as installing leaves the processor idle. Unlike a job in the background, each gets Ctrl-C.
side_by_side() { { name_if_failing "$1" >&3 | name_if_failing "$2"; } 3>&1; }

# For a subshell. The other's output may bury the error, so this gives a line to search for.
name_if_failing() {
  # shellcheck disable=SC2064 # the name is gone by then
  trap "((\$? == 0)) || echo 'Failed: $1' >&2" EXIT
  "$1"
}

# The official MCP clients, and the linter and the type checker of all JavaScript.
need_from_npm() {
  command -v npm >/dev/null || need_packages npm
  [[ tests/node/node_modules/.package-lock.json -nt tests/node/package-lock.json ]] || npm --prefix tests/node ci --silent
}

# Installs a program that Debian lacks, in build/conda/<name>. More arguments go to micromamba. Fails without that.
need_from_conda() {
  local name=$1 folder=$PWD/build/conda/$1
  [[ $(cat "$folder/.complete" 2>/dev/null) != "$*" ]] || return 0
  command -v micromamba >/dev/null || { echo "Install micromamba, which fetches $name from conda-forge" >&2; return 1; }
  echo "Installing: $name, in build/conda/"
  rm -rf "$folder"
  micromamba create -q -y -p "$folder" -c conda-forge "${@:2}" || exit
  echo "$*" >"$folder/.complete"
}

# Real programs for Windows, which Microsoft's compiler has built, and what compiles C# for them.
need_windows_programs() {
  need_from_conda windows-python --platform win-64 python=3.11 yaml-cpp=0.8.0 &&
    need_from_conda pyglet --no-deps pyglet=2.1 &&
    need_from_conda windows-dotnet --platform win-64 dotnet-runtime=10 &&
    need_from_conda dotnet-sdk dotnet-sdk=10
}

# The C# compiler is also its linter: the project has its analyzers on, and warnings are errors.
build_lodestone_stand_in() {
  DOTNET_CLI_HOME=$PWD/build/dotnet DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 \
    DOTNET_GENERATE_ASPNET_CERTIFICATE=false DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1 \
    build/conda/dotnet-sdk/lib/dotnet/dotnet build tests/programs/lodestone --artifacts-path build/dotnet \
    --disable-build-servers --verbosity quiet
}

# Warnings are errors in CI, and not for users, whose compiler may know more of them.
configure_preset() {
  local werror=OFF
  [[ -z ${CI:-} ]] || werror=ON
  cmake --preset "$1" --log-level=WARNING -DMODPROOF_WERROR=$werror "${@:2}" >/dev/null
}

configure() { configure_preset default "$@"; }

# The mirror and the release from which this machine has its packages.
debian_origin() {
  # shellcheck disable=SC2016 # these are apt's own variables
  apt-get indextargets --no-release-info --format '$(REPO_URI) $(RELEASE)' 'Identifier: Packages' \
    "Release: $(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)" 'Component: main' | sed -n 1p
}

# Debian builds PCRE2 for Linux alone. Its source comes from the same place as its package, into build/pcre2.
need_pcre2_source() {
  local folder=$PWD/build/pcre2
  [[ ! -e $folder/source/src/pcre2.h.generic ]] || return 0
  echo "Fetching: the source of PCRE2, in build/pcre2/"
  mkdir -p "$folder"/{lists/partial,source}
  echo "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $(debian_origin) main" >"$folder/sources.list"
  local apt=(apt-get -qq -o "Dir::Etc::SourceList=$folder/sources.list" -o Dir::Etc::SourceParts=-
    -o "Dir::State::Lists=$folder/lists" -o Dir::Cache::pkgcache= -o Dir::Cache::srcpkgcache=)
  (cd "$folder" && "${apt[@]}" update && "${apt[@]}" source --download-only pcre2)
  tar -xf "$folder"/pcre2_*.orig.tar.gz -C "$folder/source" --strip-components=1
}

build_for_windows() {
  need_pcre2_source
  configure_preset mingw "$@"
  cmake --build build/mingw
}

# The example mod is a project of its own, which sees nothing but the SDK.
configure_example_mod() {
  local flags="-O1 -Wall -Wextra"
  [[ -z ${CI:-} ]] || flags+=" -Werror"
  cmake -S examples/tyre-heat -B build/tyre-heat -G Ninja --log-level=WARNING -DCMAKE_CXX_FLAGS="$flags" \
    -DCMAKE_EXPORT_COMPILE_COMMANDS=ON >/dev/null
}

# The preset, then the targets.
build_sanitized() {
  need_build_packages "${test_packages[@]}" clang-19 libclang-rt-19-dev
  cmake --preset "$1" --log-level=WARNING >/dev/null
  cmake --build "build/$1" --target "${@:2}"
}

build() {
  configure "$@"
  cmake --build build
  configure_example_mod
  cmake --build build/tyre-heat
}
