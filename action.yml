name: OpenCL Layout
description: Finds data that an OpenCL host and its kernels lay out differently, and annotates the lines.
branding:
  icon: layout
  color: blue

inputs:
  paths:
    description: Files or folders to report on, one to a line. The default is the working directory.
    default: ""
  hosts:
    description: The platforms that the host runs on, separated by commas. The default is the config's.
    default: ""
  strict:
    description: With true, also fail if a kernel, a shared struct or a file could not be checked.
    default: "false"
  args:
    description: More options of `opencl-layout check`, separated by white space. Quotes and globs have no meaning here.
    default: ""
  working-directory:
    description: The folder to run in.
    default: "."
  sarif-file:
    description: Also write SARIF to this file, whose path starts at the working directory.
    default: ""

runs:
  using: composite
  steps:
    - name: Build OpenCL Layout
      shell: bash
      run: cd "$GITHUB_ACTION_PATH" && npm run --silent setup

    # Inputs arrive in the environment, so that the shell never reads them as code.
    - name: Check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_HOSTS: ${{ inputs.hosts }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
      run: |
        read -r -d '' -a args <<<"$INPUT_ARGS" || true
        if [ -n "$INPUT_HOSTS" ]; then args+=(--host "$INPUT_HOSTS"); fi
        case "$INPUT_STRICT" in
          true) args+=(--strict) ;;
          false) ;;
          *) echo "::error::The input strict must be true or false." && exit 2 ;;
        esac
        args+=(--)
        while read -r path; do
          if [ -n "$path" ]; then args+=("$path"); fi
        done <<<"$INPUT_PATHS"

        cli="$GITHUB_ACTION_PATH/dist/cli.js"
        if [ -n "$INPUT_SARIF_FILE" ]; then
          node "$cli" check --format sarif "${args[@]}" >"$INPUT_SARIF_FILE" || [ $? = 1 ] || exit 2
        fi
        node "$cli" check --format github "${args[@]}"
