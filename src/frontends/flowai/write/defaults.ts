// The settings that flowai has only for the whole workflow.
import { spanOfField } from "../../../ir/schema.js";
import type { StepOf } from "../../../ir/workflow.js";
import type { WorkflowField } from "../../shared/losses.js";
import { loseField, loseOtherFields, loseOtherLimits, loseOtherSettings } from "../../shared/losses.js";
import { RUNS_FOLDER } from "../project.js";
import { RESCUE_BRANCH } from "../read.js";
import { globsOf } from "./agent.js";
import type { Draft, Keys } from "./draft.js";
import { identityOf } from "./inheritance.js";
import type { Node } from "./order.js";
import { NO_SUCH_SETTING } from "./plan.js";
import type { Scope } from "./scope.js";
import { Texts } from "./texts.js";

type Agent = { node: Node; step: StepOf<"agent">; draft: Draft };

const WRITTEN: WorkflowField[] = [
  ...(["description", "inputs", "constants", "budget", "cleanups"] as const),
  ...(["variables", "artifacts", "worktree", "promptIsInput"] as const),
];
/** The branch of a worktree for which its author named none. */
const UNNAMED_BRANCH = ["wfc/", ""];

export function writeDefaults(scope: Scope, drafts: Map<Node, Draft>): { first: Keys; last: Keys } {
  const { plan, conversion } = scope;
  const { lose, workflow } = conversion;
  loseOtherSettings(lose, workflow, WRITTEN, NO_SUCH_SETTING);
  loseOtherLimits(lose, workflow, ["strict"], "flowai limits a whole run only by `--budget`.");
  if (workflow.artifacts !== undefined && workflow.artifacts.split("/").at(-1) !== RUNS_FOLDER)
    lose(
      workflow.span,
      "The workflow's artifacts folder",
      `flowai keeps them in \`${RUNS_FOLDER}\`, beside the workflow.`,
    );
  if (plan.prepare) loseOtherFields(lose, plan.prepare, ["command", "label"], "`prepare_command` has no settings.");

  const agents = [...drafts].flatMap(([node, draft]): Agent[] =>
    node.step.kind === "agent" ? [{ node, step: node.step, draft }] : [],
  );
  const hasWorktree = keepsWorktree(scope);
  return {
    first: {
      worktree_disabled: hasWorktree ? undefined : true,
      max_parallel: plan.concurrency > 1 ? plan.concurrency : undefined,
    },
    last: {
      prepare_command: plan.prepare && new Texts(scope).command(plan.prepare.command),
      on_failure_script: plan.failureScript,
      memory_paths: memoryPathsOf(scope, agents, hasWorktree),
      hitl: hitlOf(scope, agents),
    },
  };
}

function keepsWorktree({ conversion: { lose, workflow }, isAtRoot }: Scope): boolean {
  const { worktree, span } = workflow;
  if (!worktree) return false;
  if (isAtRoot) {
    const why = "A flowai workflow in the project's root has none. Write it to `.flowai-workflow/NAME/workflow.yaml`.";
    lose(span, "The workflow's worktree", why);
  } else if (![RESCUE_BRANCH, UNNAMED_BRANCH].map(identityOf).includes(identityOf(worktree.branch)))
    lose(span, "The name of the worktree's branch", `flowai names it \`${RESCUE_BRANCH.join("ID")}\`.`);
  return !isAtRoot;
}

function memoryPathsOf({ conversion }: Scope, agents: Agent[], hasWorktree: boolean): string[] | undefined {
  const first = hasWorktree ? agents.find(({ step }) => step.committedPaths?.length)?.step : undefined;
  for (const { step, draft } of agents) {
    if (!step.committedPaths?.length) draft.keys.memory_commit_deferred = first && true;
    else if (identityOf(step.committedPaths) !== identityOf(first?.committedPaths))
      loseField(conversion.lose, step, "committedPaths", "flowai has one list for all agents, and only in a worktree.");
  }
  return first && globsOf(first, "committedPaths", conversion);
}

function hitlOf(scope: Scope, agents: Agent[]): Keys | undefined {
  const asking = agents.filter(({ step }) => step.questions);
  // One text must serve all nodes: either it names a certain node's folder, or each one's own.
  const spellings = [false, true].map((isOwn) =>
    asking.map(({ node, step }) => channelOf(step, new Texts(scope, isOwn ? node : undefined, true))),
  );
  const [channels = []] = spellings.toSorted(
    (a, b) => new Set(a.map(identityOf)).size - new Set(b.map(identityOf)).size,
  );
  const [channel] = channels;
  const why = "flowai has one channel, for all agents.";
  for (const [index, { step }] of asking.entries())
    if (identityOf(channels[index]) !== identityOf(channel)) loseField(scope.conversion.lose, step, "questions", why);
  if (asking.length === agents.length) return channel;
  for (const { step } of asking) loseField(scope.conversion.lose, step, "questions", why);
  return undefined;
}

function channelOf({ questions }: StepOf<"agent">, texts: Texts): Keys | undefined {
  if (!questions) return undefined;
  const { ask, check, source, excludeLogin, pollMs, timeoutMs } = questions.value;
  return {
    ask_script: ask,
    check_script: check,
    artifact_source: source && texts.text(source),
    exclude_login: excludeLogin,
    poll_interval: pollMs / 1000,
    timeout: timeoutMs / 1000,
  };
}

/** Reports the inputs that are more than a required text. Gives their descriptions, as lines of a comment. */
export function describeArgs({ args, conversion: { lose, workflow } }: Scope): string[] {
  const { inputs } = workflow;
  return Object.entries(inputs.json.properties ?? {}).flatMap(([name, { type, description, ...others }]) => {
    if (!args.has(name)) return [];
    const loseInput = (what: string, why: string) => lose(spanOfField(inputs, [name]), `${what} \`${name}\``, why);
    const { default: fallback, ...limits } = others;
    if (type !== "string" || Object.values(limits).some((limit) => limit !== undefined))
      loseInput("The type of the input", "A flowai argument is any text.");
    if (fallback !== undefined) loseInput("The default of the input", "A flowai argument has none.");
    else if (!inputs.json.required?.includes(name)) loseInput("Leaving out the input", "flowai needs every argument.");
    return description ? `--${name}: ${description}` : [];
  });
}
