import { field } from "../../../../runtime-lib/values.js";
import { DEFAULT_PROVIDER, PROVIDERS } from "../../../builtins/providers.js";
import type { Expression } from "../../../ir/expressions.js";
import type { Span } from "../../../ir/source.js";
import type { ModelChoice } from "../../../ir/workflow.js";
import { Fields } from "../../shared/fields.js";
import { type Pair, toJson } from "../../shared/tree.js";
import type { ValueReader } from "../values.js";
import type { FileContext } from "./context.js";

const KEYS = ["provider", "model", "temperature", "max_tokens", "price", "structured", "router"];

/** A step's `llm` over the frontmatter's. What is said of one provider or model does not carry over to another. */
export function readModel(own: Pair[], context: FileContext, values: ValueReader, stepSpan: Span): ModelChoice {
  const textOf = (pairs: Pair[], key: string) => {
    const node = pairs.find((pair) => pair.key.text === key)?.value;
    return node?.kind === "scalar" ? node.text.value : undefined;
  };
  const changes = (key: string) => ![undefined, textOf(context.llm, key)].includes(textOf(own, key));
  const ofModel = ["price", "structured"];
  const dropped =
    changes("provider") && textOf(context.llm, "provider") ? ["model", ...ofModel] : changes("model") ? ofModel : [];
  const isInherited = ({ key }: Pair) => !dropped.includes(key.text) && !own.some((pair) => pair.key.text === key.text);
  const pairs = [...own, ...context.llm.filter(isInherited)];

  const named = textOf(pairs, "provider");
  // A provider from elsewhere has settings of its own.
  const isForeign = named !== undefined && !PROVIDERS.has(named) && !named.includes("const.");
  const span = pairs[0]?.key.span ?? stepSpan;
  const shape = { owner: "`llm`", keys: KEYS, span, reportOther: () => isForeign, hasGaps: context.lacksFrontmatter };
  const fields = new Fields(pairs, shape, context.loader.diagnostics);
  const read = (key: string) => {
    const scalar = fields.scalar(key);
    return (
      scalar && withConstant(typeof scalar.value === "string" ? values.value(scalar) : values.text(scalar), context)
    );
  };

  const provider = read("provider");
  const providerNode = fields.node("provider");
  if (provider && providerNode && provider.kind !== "literal") {
    fields.reject(
      "provider",
      providerNode,
      "a name or a constant",
      "The provider's code is built into the script, so it cannot depend on the run.",
    );
  }
  const name = provider?.kind === "literal" ? String(provider.value) : DEFAULT_PROVIDER;
  if (PROVIDERS.has(name)) fields.required("model", "MODEL-NAME");
  const others = pairs.flatMap(({ key, value }) => (KEYS.includes(key.text) ? [] : [[key.text, toJson(value)]]));
  return {
    provider: { text: name, span: provider?.span ?? stepSpan },
    model: read("model"),
    temperature: fields.number("temperature", { max: 2, whole: false }),
    maxTokens: fields.number("max_tokens", { min: 1 }),
    price: readPrice(fields),
    structured: fields.boolean("structured"),
    settings: isForeign && others.length > 0 ? Object.fromEntries(others) : undefined,
  };
}

/** A model that is named through `const` is known at build time, and so is its price. */
function withConstant(expression: Expression, { constants }: FileContext): Expression {
  if (expression.kind !== "member" || expression.object.kind !== "variable" || expression.object.name !== "const")
    return expression;
  const value: unknown = field(constants, expression.name.text);
  return typeof value === "string" ? { kind: "literal", value, span: expression.span } : expression;
}

export function readPrice(fields: Fields): ModelChoice["price"] {
  const prices = fields.nested("price", ["input", "output"]);
  const price = (key: string) => (prices?.required(key, "0.15") && prices.number(key, { whole: false })) ?? 0;
  return prices && { input: price("input"), output: price("output") };
}
