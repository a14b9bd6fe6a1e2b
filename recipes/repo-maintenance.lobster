name: repo-maintenance
description: Runs your formatter and tests in a throwaway worktree, and pushes the result as a new branch once approved.

args:
  repository:
    description: The repository's URL or path
  base:
    description: The branch to start from
    default: main
  format:
    description: The formatter's command, such as "npm ci && npx prettier --write ."
  test:
    description: The tests' command, such as "npm test"

contract:
  version: 1
  inputs:
    repository: { type: string }
    base: { type: string }
    format: { type: [string, array] }
    test: { type: [string, array] }
  effects: [result, "git:*#reprise/maintenance-*"]
  timeout: 30m
  budget: { steps: 10 }

steps:
  - id: change
    uses: git.change
    with:
      repository: ${repository}
      base: ${base}
      edit: ${format}
      test: ${test}

  - id: push
    when: $change.json.passed
    uses: git.push
    with:
      change: $change.json
      prefix: reprise/maintenance
