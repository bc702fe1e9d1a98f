- id: sudokulint
  name: sudokulint
  description: Validate Sudoku and Latin-square corpora
  entry: sudokulint check --quiet
  language: rust
  # Text, CSV and JSON files may hold anything, so a project names its own with `files`.
  files: \.(sdm|sdk|ss)$
  # One process sees all the files, as --duplicates needs, and uses every core itself.
  require_serial: true
