- id: curate
  name: curate
  description: Audit the changed data files
  entry: curate validate --no-models
  language: python
  files: \.(csv|tsv|jsonl|ndjson|parquet|xlsx)(\.(gz|bz2|xz|zst|zip))?$
  require_serial: true
