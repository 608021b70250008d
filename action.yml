name: modproof
description: Tests a game mod inside the real, unmodified game
branding: { icon: check-circle, color: green }
inputs:
  path:
    description: The mod's folder
    default: .
  game-version:
    description: The version of the game. The job's container must be the release of Debian that has it
    default: any
  packages:
    description: More packages to install with apt, such as the game that a mod for LÖVE is for
    default: ""
  args:
    description: More flags for `modproof run`, with spaces between them
    default: ""
  name:
    description: The name of the uploaded report. Each job of a run needs its own
    default: ""
outputs:
  report:
    description: The folder of the results
    value: ${{ steps.places.outputs.report }}
runs:
  using: composite
  steps:
    # In a container, only the variables have the paths that hold there.
    - id: places
      shell: bash
      run: |
        {
          echo "key=modproof-$("$GITHUB_ACTION_PATH/scripts/install-for-ci" --key)"
          echo "cache=$RUNNER_TEMP/modproof-cache"
          echo "report=$RUNNER_TEMP/modproof-report"
        } >>"$GITHUB_OUTPUT"
    - id: restore
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.places.outputs.cache }}
        key: ${{ steps.places.outputs.key }}
    - name: Build or restore modproof
      shell: bash
      run: |
        "$GITHUB_ACTION_PATH/scripts/install-for-ci" "$RUNNER_TEMP/modproof" "$RUNNER_TEMP/modproof-cache"
        echo "$RUNNER_TEMP/modproof/bin" >>"$GITHUB_PATH"
    # Now, and not after the job, so that a failing test costs no second build.
    - if: steps.restore.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.places.outputs.cache }}
        key: ${{ steps.places.outputs.key }}
    - name: Install the game, and run the tests
      shell: bash
      env:
        ADDON: ${{ inputs.path }}
        GAME_VERSION: ${{ inputs.game-version }}
        PACKAGES: ${{ inputs.packages }}
        ARGS: ${{ inputs.args }}
      run: |
        read -rd '' -a flags <<<"$ARGS" || true
        "$GITHUB_ACTION_PATH/scripts/test-in-ci" "$RUNNER_TEMP/modproof" "$ADDON" --out "$RUNNER_TEMP/modproof-report" "${flags[@]}"
    - if: always()
      uses: actions/upload-artifact@v7
      with:
        name: ${{ inputs.name || format('modproof-{0}', inputs.game-version) }}
        path: ${{ steps.places.outputs.report }}
        include-hidden-files: true
