/** Dollars per million tokens. A tier's rate applies to the whole request once its input is longer than `above`. */
export type Rate = number | { base: number; tiers: { above: number; rate: number }[] };

export interface Price {
  input: Rate;
  output: Rate;
  cachedInput?: Rate;
}

export function costOf(price: Price, tokens: { input: number; cachedInput: number; output: number }): number {
  const perToken = (rate: Rate) =>
    (typeof rate === "number" ? rate : (rate.tiers.findLast((tier) => tokens.input > tier.above)?.rate ?? rate.base)) /
    1e6;
  return (
    (tokens.input - tokens.cachedInput) * perToken(price.input) +
    tokens.cachedInput * perToken(price.cachedInput ?? price.input) +
    tokens.output * perToken(price.output)
  );
}
