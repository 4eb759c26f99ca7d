name: replyproof
description: Runs the suite on this commit and on its base, and fails on a failure or a regression.

inputs:
  target:
    description: The target's name.
    required: true
  install:
    description: A shell command that installs your bot. It runs once for each version, in a new virtual environment.
    default: pip install .
  options:
    description: More options for `replyproof run`, such as `--quick`.
    default: ""
  gate-options:
    description: More options for `replyproof gate`, such as `--fail-on-change`.
    default: ""
  base:
    description: What to compare with, or `none`. The default is the pull request's base, the last `v*` tag, or the parent.
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
  base-target:
    description: The target's name in the base, if it has been renamed since.
    default: ""
  working-directory:
    description: The folder that has the configuration.
    default: .
  artifact:
    description: The name of the artifact with the run files and reports. The default is `replyproof-TARGET`.
    default: ""

runs:
  using: composite
  steps:
    - name: Allow the network namespace that commands and gateways run in
      if: runner.os == 'Linux' && runner.environment == 'github-hosted'
      shell: bash
      run: sudo sysctl --ignore kernel.apparmor_restrict_unprivileged_userns=0

    - name: Run the suite, and compare with the base
      id: gate
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        TARGET: ${{ inputs.target }}
        INSTALL: ${{ inputs.install }}
        OPTIONS: ${{ inputs.options }}
        GATE_OPTIONS: ${{ inputs.gate-options }}
        BASE: ${{ inputs.base }}
        BASE_TARGET: ${{ inputs.base-target || inputs.target }}
      run: bash "$GITHUB_ACTION_PATH/examples/github-actions/gate.sh"

    - if: ${{ !cancelled() && steps.gate.outputs.reports }}
      uses: actions/upload-artifact@v6
      with:
        name: ${{ inputs.artifact || format('replyproof-{0}', inputs.target) }}
        path: ${{ steps.gate.outputs.reports }}
