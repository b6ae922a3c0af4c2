version: "0.1.0"
name: repair
description: Runs the tests, has an agent mend what fails, and runs them again.
cli: claude
budget: $2/run
steps:
  - id: test
    type: deterministic
    command: npm test
    onNonZero: record
    # A schema is what lets later steps bind the output.
    verification:
      type: json_schema
      schema:
        type: object
        properties:
          exit_code: { type: integer }
          stdout_tail: { type: string }

  - id: repair
    type: agent
    input:
      exit_code: { step: test, path: [exit_code] }
      log: { step: test, path: [stdout_tail] }
    instruction: |
      If the tests below failed, fix the cause. Do not change the tests.
    maxIterations: 2
    permissions:
      fileGlobs: ["src/**"]
    verification:
      type: subprocess_gate
      command: npm test

  - id: retest
    type: deterministic
    dependsOn: [repair]
    command: npm test
