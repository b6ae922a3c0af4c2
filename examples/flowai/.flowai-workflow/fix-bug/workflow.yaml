# Finds a bug's cause, asks before it changes anything, and then fixes and reviews until the review passes.
#   wfc build .flowai-workflow/fix-bug -o fix-bug.mjs
#   node fix-bug.mjs --prompt "The total ignores discounts"
name: fix-bug
version: "1"

defaults:
  permission_mode: acceptEdits
  budget: { max_usd: 2 }

env:
  TEST_SCRIPT: test

nodes:
  diagnose:
    type: agent
    label: Find the cause
    allowed_paths: []
    prompt: |
      Find the cause of this bug, and change nothing: {{args.prompt}}
      Write {{node_dir}}/diagnosis.md, with the sections Cause and Plan.
    validate:
      - { type: artifact, path: "{{node_dir}}/diagnosis.md", sections: [Cause, Plan] }

  approve:
    type: human
    label: Approve the plan
    inputs: [diagnose]
    question: |
      {{file("{{input.diagnose}}/diagnosis.md")}}
      Go ahead?
    options: [yes, no]
    abort_on: [no]

  fix:
    type: loop
    label: Fix and review
    inputs: [diagnose, approve]
    condition_node: review
    condition_field: verdict
    exit_value: PASS
    nodes:
      edit:
        type: agent
        label: Fix the bug
        inputs: [diagnose]
        prompt: |
          Carry out the plan in {{input.diagnose}}/diagnosis.md, and add a test that would have caught the bug.
          If {{run_dir}}/review/review.md exists, deal with what it says.
        validate:
          - { type: custom_script, path: "npm run {{env.TEST_SCRIPT}}" }
      review:
        type: agent
        label: Review the fix
        inputs: [diagnose, edit]
        allowed_paths: []
        system_prompt: '{{flow_file("agents/reviewer.md")}}'
        prompt: |
          Review the uncommitted changes against {{input.diagnose}}/diagnosis.md.
          Write {{node_dir}}/review.md, with `verdict: PASS` or `verdict: FAIL` in its frontmatter.
        validate:
          - { type: frontmatter_field, path: "{{node_dir}}/review.md", field: verdict, allowed: [PASS, FAIL] }
