name: modproof
on: [push, pull_request]
permissions:
  contents: read
jobs:
  test:
    name: test on ${{ matrix.game }}
    strategy:
      fail-fast: false
      matrix:
        # Each version of the game comes with a release of Debian. Remove those that the mod is not for.
        include:
@MATRIX@
    runs-on: ubuntu-latest
    container: debian:${{ matrix.debian }}
    steps:
      # Without git, the checkout is an archive, which lacks submodules and all that is export-ignore.
      - run: apt-get update && apt-get install -y --no-install-recommends git ca-certificates
      - uses: actions/checkout@v7
        with:
          path: "@ADDON@"
          submodules: recursive
          persist-credentials: false
      - uses: @REPOSITORY@@main
        with:
          path: "@ADDON@"
          game-version: ${{ matrix.game }}
