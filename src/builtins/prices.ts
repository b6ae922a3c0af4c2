import { calcPrice, type TieredPrices } from "@pydantic/genai-prices";
import type { Price, Rate } from "../../runtime-lib/models/price.js";
import type { ModelChoice } from "../ir/workflow.js";

/** Picks the table's newest price, at the daytime rate, without the clock having a say in the build. */
const FAR_FUTURE = new Date("2100-01-01T12:00:00Z");

const looked = new Map<string, Price | undefined>();

/** The author's price, or the table's. The script carries only the rates of its own models. */
export function priceOf({ provider, model, price }: ModelChoice): Price | undefined {
  if (price || model?.kind !== "literal") return price;
  const name = provider.text === "gateway" ? String(model.value) : `${provider.text}/${model.value}`;
  if (!looked.has(name)) looked.set(name, lookUp(name));
  return looked.get(name);
}

function lookUp(name: string): Price | undefined {
  const [providerId, ...model] = name.split("/");
  const rates = calcPrice({}, model.join("/"), { providerId, timestamp: FAR_FUTURE })?.model_price;
  const [input, output, cachedInput] = [rates?.input_mtok, rates?.output_mtok, rates?.cache_read_mtok].map(rateOf);
  return input === undefined || output === undefined ? undefined : { input, output, cachedInput };
}

function rateOf(price: number | TieredPrices | undefined): Rate | undefined {
  if (typeof price !== "object") return price;
  return { base: price.base, tiers: price.tiers.map((tier) => ({ above: tier.start, rate: tier.price })) };
}
