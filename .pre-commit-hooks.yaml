- id: whyscale-check
  name: whyscale check
  description: Finds what would keep Kubernetes workloads from scaling, or nodes from draining.
  entry: whyscale check
  language: python
  types_or: [yaml, json]
  # A budget and its workload are often in different files, so the whole folder is read, not only what changed.
  pass_filenames: false
  args: [.]
