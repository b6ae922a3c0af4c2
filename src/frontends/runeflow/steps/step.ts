import type { Diagnostics } from "../../../diagnostics/diagnostics.js";
import type { Name } from "../../../ir/source.js";
import { jumpsOf } from "../../../ir/walk.js";
import type { Action, Cleanup, Step } from "../../../ir/workflow.js";
import { Fields } from "../../shared/fields.js";
import { separateArms } from "../arms.js";
import type { Placed } from "../file.js";
import { readsOf } from "../mentions.js";
import type { Nested } from "../nesting.js";
import type { ValueReader } from "../values.js";
import { ACTIONS } from "./actions.js";
import { expandBlock, typePair } from "./blocks.js";
import { type FileContext, StepFields } from "./context.js";
import { type Form, homeOf, KEYS, ownerOf, STEP_TYPES } from "./keys.js";
import { readJump, readPolicy } from "./policy.js";

export const DEFAULT_COMMAND_TIMEOUT_MS = 30_000;

/** Where a step stands decides which keys it may have. */
type Parent = "workflow" | "parallel" | "loop";

/** Reads the steps of one workflow. */
export class StepReader {
  /** Where some step goes on is not known. */
  hasFlowGaps = false;
  private readonly diagnostics: Diagnostics;

  constructor(private readonly context: FileContext) {
    this.diagnostics = context.loader.diagnostics;
  }

  topLevel(roots: Nested[], values: ValueReader): { steps: Step[]; cleanups: Cleanup[] } {
    const all = roots.map((root) => this.step(root, "workflow", values));
    const steps = all.filter(({ on }) => !on).map(({ step }) => step);
    this.separateArms(steps);
    return { steps, cleanups: all.flatMap(({ on, step }) => (on ? { on, step } : [])) };
  }

  /** Checks the keys of a template, which is otherwise read only where it is used. */
  template(block: Placed): void {
    const expanded = expandBlock(block, this.context);
    const form = expanded && this.formOf(expanded);
    if (expanded && form) this.fieldsOf(expanded, form);
  }

  private step(
    { declaration: written, children }: Nested,
    parent: Parent,
    outerValues: ValueReader,
  ): { step: Step; on?: Cleanup["on"] } {
    const identity = { id: written.name.text, span: written.name.span };
    const declaration = written.keyword === "step" ? expandBlock(written, this.context) : written;
    const form = declaration && this.formOf(declaration);
    this.hasFlowGaps ||= !form || Boolean(declaration?.hasGaps);
    if (!declaration || !form) return { step: { kind: "invalid", ...identity } };

    const fields = this.fieldsOf(declaration, form);
    this.forbidMisplaced(fields, form, parent);
    const outer = new StepFields(fields, outerValues.inStep(identity.id));
    const own = fields.has("each") ? new StepFields(fields, outer.values.with("item", "index")) : outer;
    const policy = readPolicy(own, outer, this.context.ids);
    policy.label ??= written.heading;
    if (form === "cli" && !fields.has("timeout")) policy.timeoutMs = DEFAULT_COMMAND_TIMEOUT_MS;
    const step: Step = Object.assign(policy, identity, this.action(form, own, declaration, children));
    if (step.kind === "invalid" && this.diagnostics.mentions) step.reads = readsOf(declaration, own.values);
    this.hasFlowGaps ||= jumpsOf(step).some((jump) => jump.to === "step" && !this.context.ids.has(jump.id));
    if (form === "branch" && parent === "parallel") {
      this.diagnostics.add("invalid-jump", step.span, {
        target: "then",
        why: "the steps of a `parallel` have no order",
        help: "Use `skip_if` on its steps instead.",
      });
    }
    return { step, on: fields.choice("run_on", ["always", "success", "failure"]) };
  }

  private separateArms(steps: Step[]): void {
    if (!this.hasFlowGaps) separateArms(steps, this.diagnostics);
  }

  private formOf(declaration: Placed): Form | undefined {
    const { keyword, name, hasGaps } = declaration;
    if (keyword === "branch" || keyword === "parallel" || keyword === "loop") return keyword;
    const pair = typePair(declaration);
    if (!pair) {
      if (!hasGaps)
        this.diagnostics.add("syntax-error", name.span, {
          message: `\`${name.text}\` has no type.`,
          help: `Write \`${keyword} ${name.text} type=KIND {\`, where KIND is ${STEP_TYPES.join(", ")} or block.`,
        });
      return undefined;
    }
    // A misspelt `type` is reported with the step's other keys.
    const typed = { ...pair, key: { ...pair.key, text: "type" } };
    const fields = new Fields([typed], { owner: "a step", keys: ["type"], span: name.span }, this.diagnostics);
    const written = pair.value.kind === "scalar" ? pair.value.text.value : "";
    if (/^(branch|parallel|loop)$/.test(written))
      return fields.reject("type", pair.value, "a kind of step", `Write \`${written} ${name.text} { … }\`.`);
    const type = fields.choice("type", [...STEP_TYPES, "block"]);
    return type === "block" ? undefined : type;
  }

  private fieldsOf({ pairs, name, hasGaps }: Placed, form: Form): Fields {
    const owner = ownerOf(form);
    const reportOther = ({ text: key, span }: Name) => {
      const help = homeOf(key);
      if (help) this.diagnostics.add("misplaced-key", span, { key, owner, help });
      return help !== undefined;
    };
    return new Fields(
      pairs,
      { owner, keys: KEYS.get(form) ?? [], span: name.span, reportOther, hasGaps },
      this.diagnostics,
    );
  }

  private forbidMisplaced(fields: Fields, form: Form, parent: Parent): void {
    if (parent !== "parallel")
      fields.forbid("needs", "a step outside a `parallel`", "Steps in a sequence already run in order.");
    if (parent !== "workflow")
      fields.forbid("run_on", `a step inside a \`${parent}\``, "Put it on a step at the top level.");
    for (const key of ["next", "fallback"]) {
      if (parent === "parallel")
        fields.forbid(
          key,
          "a step inside a `parallel`",
          "Put it on the `parallel` itself, or use `needs` and `allow_failure`.",
        );
      if (fields.has("run_on"))
        fields.forbid(
          key,
          "a `run_on` step",
          "These run one after another, whatever happens. Use `skip_if` to pass over one.",
        );
    }
    if (fields.has("each")) return;
    for (const key of form === "parallel" ? [] : ["concurrency", "key"])
      fields.forbid(key, "a step without `each`", "Add `each: <array>`, or remove it.");
  }

  private action(form: Form, step: StepFields, declaration: Placed, children: Nested[]): Action {
    if (form === "branch") return this.branch(step);
    if (form !== "parallel" && form !== "loop") return ACTIONS[form](step, declaration, this.context);
    const { fields } = step;
    const listed = fields.required("steps", "[first, second]");
    if (fields.names("steps")?.length === 0) fields.reject("steps", listed, "a list with at least one step");
    const inner = form === "loop" ? new StepFields(fields, step.values.with("index")) : step;
    const steps = children.map((child) => this.step(child, form, inner.values).step);
    if (form === "parallel") return { kind: "parallel", steps, concurrency: step.count("concurrency") };
    this.separateArms(steps);
    return fields.has("each") ? this.sequence(fields, steps) : this.loop(inner, steps, declaration);
  }

  private branch({ fields, values }: StepFields): Action {
    const condition = values.expression(fields.required("if", "inputs.ready"));
    const [whenTrue, whenFalse] = ["then", "else"].map((key) =>
      readJump(fields, key, this.context.ids, fields.required(key, "STEP")),
    );
    this.hasFlowGaps ||= !whenTrue || !whenFalse;
    return whenTrue && whenFalse ? { kind: "branch", condition, whenTrue, whenFalse } : { kind: "invalid" };
  }

  private sequence(fields: Fields, steps: Step[]): Action {
    for (const key of ["until", "while", "max", "on_max"]) fields.exclusive("each", key);
    return { kind: "sequence", steps };
  }

  private loop(step: StepFields, steps: Step[], { name }: Placed): Action {
    const { fields } = step;
    const continueAtMax = fields.choice("on_max", ["fail", "continue"]) === "continue" || undefined;
    fields.exclusive("until", "while");
    fields.required("max", "5");
    if (!fields.has("while") && !fields.has("on_max")) fields.required("until", "steps.test.exit_code == 0");
    const max = step.count("max") ?? { kind: "invalid", span: name.span };
    return {
      kind: "loop",
      steps,
      max,
      while: step.expression("while"),
      until: step.expression("until"),
      continueAtMax,
    };
  }
}
