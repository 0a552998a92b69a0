- id: mirrorgate
  name: mirrorgate
  description: Fails a commit that cannot be deployed inside the air gap. Give the paths and the settings as args.
  # The installed binary, since nothing can be downloaded or built inside the gap.
  language: system
  # What the webhook will not mend must not pass either.
  entry: mirrorgate check --render --fail-on uncovered
  args: [.]
  # A file means little without its chart or overlay, and any change, a deletion too, can alter a render.
  pass_filenames: false
  always_run: true
  # Otherwise it would also run for the commit's message, and after each checkout.
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
