# A change to any file can break another that did not change, and so can a deletion. So the hooks take no file names.
- id: opencl-layout
  name: opencl-layout check
  description: Finds data that an OpenCL host and its kernels lay out differently.
  entry: opencl-layout check
  language: node
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"

- id: opencl-layout-fix
  name: opencl-layout fix
  description: Applies the safe fixes, then reports what remains.
  entry: opencl-layout fix
  language: node
  pass_filenames: false
  always_run: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: "3.2.0"
