name: modproof
on: [push, pull_request]
jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        # Each version of the game comes with a release of Debian. Remove those that the mod is not for.
        include:
@MATRIX@
    runs-on: docker
    container:
      image: debian:${{ matrix.debian }}
    steps:
      # Forgejo runs actions with the container's own Node.js.
      - run: apt-get update && apt-get install -y --no-install-recommends git ca-certificates nodejs
      - uses: actions/checkout@v4
        with:
          path: "@ADDON@"
          submodules: recursive
      - run: git clone --depth 1 @ADDRESS@ /tmp/modproof
      - uses: actions/cache@v4
        with:
          path: /tmp/modproof-cache
          key: modproof-${{ matrix.debian }}-${{ github.run_id }}
          restore-keys: modproof-${{ matrix.debian }}-
      - run: /tmp/modproof/scripts/install-for-ci /opt/modproof /tmp/modproof-cache
      - run: /tmp/modproof/scripts/test-in-ci /opt/modproof "@ADDON@" --out modproof-report
        env:
          GAME_VERSION: ${{ matrix.game }}
      # Forgejo does not take the uploads of later versions.
      - uses: actions/upload-artifact@v3
        if: always()
        with:
          name: modproof-${{ matrix.game }}
          path: modproof-report
