import { didYouMean } from "../nearest.js";
import { dispatchCall } from "./calls/dispatch.js";
import { humanCall } from "./calls/human.js";
import { runCall } from "./calls/run.js";
import type { Execution } from "./execution.js";
import { FlowError } from "./failures.js";
import { HOSTED_MEMBERS, needsHostedService } from "./hosted.js";
import { included } from "./kit.js";
import { enforceCall, type Verb } from "./rules.js";
import type {
  AgentOptions,
  Ctx,
  DoneOptions,
  FlowCompletionReason,
  HumanOptions,
  LlmOptions,
  RunOptions,
} from "./types.js";

/** The `f` of a flow's body. */
export function contextOf(execution: Execution): Ctx {
  const { flow } = execution;
  const { kit } = execution.host;
  const checked =
    <Args extends unknown[], Result>(verb: Verb, member: (...args: Args) => Result) =>
    (...args: Args) =>
      execution.guard(() => {
        enforceCall(verb, args);
        return member(...args);
      });
  const llm = (prompt: string, options?: LlmOptions) =>
    execution.step("llm", included(kit.llmCall, "llm")(flow.file, kit, prompt, options));

  const members = {
    run: checked("run", (command: string, options?: RunOptions) => execution.step("run", runCall(command, options))),

    llm: (prompt: string | TemplateStringsArray, ...rest: unknown[]) =>
      Array.isArray(prompt)
        ? execution.guard(() => llm(String.raw({ raw: prompt }, ...rest.map(String))))
        : checked("llm", llm)(prompt as string, rest[0] as LlmOptions),

    agent: checked("agent", (name: string, options: AgentOptions) =>
      execution.step("agent", included(kit.agentCall, "agent")(flow.file, kit, name, options)),
    ),

    human: checked("human", (question: string, options: HumanOptions) => {
      if (execution.isChild)
        throw new FlowError("invalid_spec", `${flow.name} is dispatched, so it cannot call f.human.`);
      return execution.step("human", humanCall(question, options));
    }),

    dispatch: checked("dispatch", (name: string, input?: unknown) => {
      const child = flow.children.get(name);
      if (!child) {
        const hint = didYouMean(name, flow.children.keys());
        throw new FlowError("invalid_spec", `No flow in the \`use\` of ${flow.name} is named ${name}.${hint}`);
      }
      return execution.step(
        "dispatch",
        dispatchCall(name, input, (scope, copy) => execution.child(child, scope, copy).run()),
      );
    }),

    done: checked("done", (completionReason: FlowCompletionReason, options?: DoneOptions) =>
      execution.done({ completionReason, completionDetail: options?.detail }),
    ),
  };

  for (const [name, needs] of HOSTED_MEMBERS) {
    const refuse = () => {
      throw new FlowError("needs_hosted_service", needsHostedService(`\`f.${name}\``, needs));
    };
    Object.defineProperty(members, name, { get: () => execution.guard(refuse) });
  }
  // One function serves all overloads of its member.
  return members as Ctx;
}
