- id: sudokulint
  name: sudokulint
  description: Validate Sudoku and Latin-square corpora
  entry: sudokulint check --quiet
  language: rust
  # Text, CSV and JSON files may hold anything, so a project names its own with `files`.
  files: \.(sdm|sdk|ss)$
  # It uses every core itself. A long list of files is still cut into several runs.
  require_serial: true

- id: sudokulint-all
  name: sudokulint (all corpora)
  description: Validate every corpus of sudokulint.toml
  entry: sudokulint check --all --quiet
  language: rust
  pass_filenames: false
  # A deleted file changes a corpus too.
  always_run: true
