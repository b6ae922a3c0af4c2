// A step's answer schema and checks as its one `output` or `verification`.
import type { JsonSchema } from "../../../ir/schema.js";
import { saysTheSame } from "../../shared/fixed-values.js";
import { nameOfCheck } from "../../shared/losses.js";
import type { Binding } from "../bindings.js";
import { describesMessage, PLAIN_FORMS } from "../gates.js";
import { MESSAGE_FIELDS, type Output } from "../output.js";
import { type Found, findVerification, type Host } from "./checks.js";
import { type Draft, type Keys, loseSetting } from "./draft.js";
import { plainSchema } from "./schema.js";

const ONE_CHECK = "A Relayflows step has one check, or else a schema for its answer.";

export function writeGate(draft: Draft, bindings: Binding[], place: string): { keys: Keys; output: Output } {
  const { step, type, settled } = draft;
  settled.push("verify", "schema");
  const schema = step.kind === "agent" ? step.schema : undefined;
  if (schema && type === "agent" && isAboutMessage(schema.json))
    loseSetting(draft, "schema", "Relayflows would take it to describe the agent's exit code and message.");
  else if (schema) {
    const output: Output = { form: "json" };
    // A check on a field of an agent's answer is what makes the reader ask for an object.
    const isImplied = type === "agent" && saysTheSame(schema.json, { type: "object" });
    const namesField = ({ path: [first] = [] }: Found) => typeof first === "string" && !MESSAGE_FIELDS.includes(first);
    const found = firstCheck({ draft, output, bindings, place }, (each) => isImplied && namesField(each));
    if (found) return { keys: { verification: found.keys }, output };
    return { keys: { output: plainSchema(schema.json) }, output: { ...output, schema } };
  }
  const output: Output = { form: PLAIN_FORMS[type] };
  const fits = (each: Found) =>
    !each.schema || type === "deterministic" || (type === "agent" && isAboutMessage(each.schema.json));
  const found = firstCheck({ draft, output, bindings, place }, fits);
  return { keys: { verification: found?.keys }, output: { ...output, schema: found?.schema } };
}

function isAboutMessage(json: JsonSchema): boolean {
  const schema = plainSchema(json);
  return Object.keys(schema).length === 0 || describesMessage(schema);
}

/** The first check that can be written. All others are reported. */
function firstCheck(host: Host, fits: (found: Found) => boolean): Found | undefined {
  const { step, conversion } = host.draft;
  const checks = step.verify ?? [];
  let first: Found | undefined;
  let resumeAt = 0;
  for (const [index, check] of checks.entries()) {
    if (index < resumeAt) continue;
    const found: Found | undefined = first ? undefined : findVerification(checks.slice(index), host);
    if (found && fits(found)) {
      first = found;
      resumeAt = index + found.count;
      for (const { label, span } of checks.slice(index, resumeAt))
        if (label) conversion.lose(span, `The label of a check of \`${step.id}\``, "Relayflows has none for checks.");
    } else {
      const why = first || host.output.form === "json" ? ONE_CHECK : "Relayflows has no check that does the same.";
      conversion.lose(check.span, nameOfCheck(step, check), why);
    }
  }
  return first;
}
