modproof:
  image: debian:$DEBIAN
  parallel:
    # Each version of the game comes with a release of Debian. Remove those that the mod is not for.
    matrix:
@MATRIX@
  variables:
    GIT_SUBMODULE_STRATEGY: recursive
  cache:
    key: modproof-$DEBIAN
    paths: [.modproof-cache]
    when: always
  script:
    - apt-get update && apt-get install -y --no-install-recommends git ca-certificates
    - git clone --depth 1 @ADDRESS@ /tmp/modproof
    - /tmp/modproof/scripts/install-for-ci /opt/modproof .modproof-cache
    - /tmp/modproof/scripts/test-in-ci /opt/modproof . --out .modproof-out
  artifacts:
    when: always
    paths: [.modproof-out]
    reports:
      junit: .modproof-out/junit.xml
