// Valid flowai workflows with odd texts, for `.flowai-workflow/demo/`.
import fc from "fast-check";

export const INCLUDED = { ".flowai-workflow/demo/role.md": "Keep {{these}}.\n", "docs/the rules.md": "Be brief.\n" };

const ODD = [..."\n\t '\"\\#:-|>&*!%@`$}é😀\r\u0085\u00a0\u2028", "\n\n", ": ", " #", "---", "null", "1.0", "{ "];
export const oddText = fc
  .tuple(fc.array(fc.constantFrom(...ODD), { maxLength: 4 }), fc.array(fc.constantFrom(...ODD), { maxLength: 4 }))
  .map(([before, after]) => `${before.join("")}x${after.join("")}`);

const some = (model) => fc.record(model, { requiredKeys: [], noNullPrototype: true });
const oneOf = fc.constantFrom;
const few = (item) => fc.array(item, { minLength: 1, maxLength: 3 });

const ANYWHERE = ["{{run_dir}}", "{{run_id}}", "{{node_dir}}", "{{args.topic}}", "{{env.MODE}}", "{{run_dir}}/b"];
const FILES = ['{{flow_file("role.md")}}', '{{file("docs/the rules.md")}}', '{{file("{{node_dir}}/in.md")}}'];

const settings = some({
  max_retries: fc.nat(3),
  retry_delay_seconds: oneOf(0, 0.5, 5),
  max_continuations: fc.nat(3),
  timeout_seconds: oneOf(1.5, 1800),
  on_error: oneOf("fail", "continue"),
});
const cascade = some({
  runtime: oneOf("claude", "opencode"),
  model: oneOf("", "small", "1.5"),
  effort: oneOf("low", "high"),
  permission_mode: oneOf("bypassPermissions"),
  budget: some({ max_usd: oneOf(1, 2.5) }),
  runtime_args: some({ "--one": oneOf("", "-1", "a b", null), "--two": oneOf("", "-1") }),
  allowed_tools: few(oneOf("Read", "Edit")),
});

function nodesAmong(g, names: string[], { outer = [], depth = 0 } = {}) {
  const pick = (arbitrary) => g(() => arbitrary);
  const firstPost = depth === 0 ? pick(fc.integer({ min: 1, max: names.length })) : names.length;
  const nodes = names.map((name, index) => {
    const required = depth > 0 && index === 1 ? [names[0]] : [];
    const inputs = [...new Set([...required, ...pick(fc.subarray([...outer, ...names.slice(0, index)]))])];
    const values = [...ANYWHERE, ...inputs.map((id) => `{{input.${id}}}`), ...(depth ? ["{{loop.iteration}}"] : [])];
    const text = few(fc.oneof(oddText, oneOf(...values, ...FILES))).map((parts) => parts.join(" "));
    const command = few(oneOf(...values, "'a b'", '"{{node_dir}}/x"')).map((words) => `echo ${words.join(" ")}`);
    const rule = fc.oneof(
      fc.record({ type: oneOf("file_exists", "file_not_empty"), path: text }),
      fc.record({ type: oneOf("custom_script"), path: command }),
      fc.record({ type: oneOf("contains_section"), path: text, value: oddText }),
      fc.record({ type: oneOf("artifact"), path: text, sections: few(oddText) }),
    );
    const type = pick(oneOf("agent", "agent", "human", "merge", ...(depth < 2 ? ["loop"] : [])));
    const phase = oneOf("plan", "a b/c");
    const common = pick(some({ before: command, after: command, validate: few(rule), settings, phase }));
    const node = { type, label: pick(oddText), inputs, ...common };
    if (index >= firstPost) node.run_on = pick(oneOf("always", "success", "failure"));
    if (type === "human")
      Object.assign(
        node,
        { question: pick(text) },
        pick(some({ options: fc.uniqueArray(oddText, { maxLength: 3 }), abort_on: few(oddText) })),
      );
    if (type === "agent") {
      const globs = fc.array(oneOf("src/**", "a**b", "(x)/@y/{z}", "*.md"), { maxLength: 2 });
      const own = { system_prompt: text, env: some({ MODE: oddText }), allowed_paths: globs, agent: oneOf("qa") };
      Object.assign(
        node,
        { prompt: pick(text) },
        pick(cascade),
        pick(some({ ...own, memory_commit_deferred: fc.boolean() })),
      );
    }
    if (type === "loop") {
      const members = pick(fc.shuffledSubarray([..."pqrs"], { minLength: 1 })).map((end) => name + end);
      const body = nodesAmong(g, members, { outer: inputs, depth: depth + 1 });
      const judge = pick(oneOf(...members));
      body.get(judge).validate?.push({ type: "frontmatter_field", path: "{{node_dir}}/v.md", field: "verdict" });
      Object.assign(node, pick(cascade), { condition_node: judge, condition_field: "verdict", nodes: body });
      Object.assign(node, { exit_value: pick(oddText), max_iterations: pick(oneOf(1, 3)) });
    }
    return [name, node] as const;
  });
  return new Map(nodes);
}

const defaults = some({
  worktree_disabled: fc.boolean(),
  max_parallel: fc.nat(3),
  prepare_command: oneOf("make", "echo {{args.topic}} {{node_dir}} {{run_dir}}/a"),
  on_failure_script: oneOf("bin/undo.sh", "bin/it's over"),
  memory_paths: oneOf(["memory/*.md"]),
  hitl: some({ artifact_source: oneOf("spec.md", "{{node_dir}}/q.md", "{{run_dir}}/a"), timeout: oneOf(9) }).map(
    (hitl) => ({ ask_script: "ask.sh", check_script: "check.sh", ...hitl }),
  ),
});

export const flowaiWorkflow = fc.gen().map((g) => ({
  name: g(() => oddText),
  version: "1",
  defaults: { ...g(() => defaults), ...g(() => cascade), ...g(() => settings) },
  env: g(() => some({ MODE: oddText })),
  nodes: nodesAmong(
    g,
    g(() => fc.shuffledSubarray(["a", "b", "10", "2", "no", "é z", "__proto__"], { minLength: 1 })),
  ),
}));
