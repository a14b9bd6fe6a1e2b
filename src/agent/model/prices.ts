import type { ModelChoice } from "./provider.ts";
import { type Price, readSettings } from "./settings.ts";

/** List prices in dollars for a million tokens. They go out of date, and `prices` in reprise.yaml outranks them. */
const LIST_PRICES: Record<string, Price> = {
  "anthropic/claude-haiku-4-5": { input: 1, output: 5 },
  "anthropic/claude-sonnet-4-5": { input: 3, output: 15 },
  "anthropic/claude-opus-4-5": { input: 5, output: 25 },
  "openai/gpt-4o": { input: 2.5, output: 10 },
  "openai/gpt-4o-mini": { input: 0.15, output: 0.6 },
  "openai/gpt-4.1": { input: 2, output: 8 },
  "openai/gpt-4.1-mini": { input: 0.4, output: 1.6 },
  "openai/gpt-5": { input: 1.25, output: 10 },
  "openai/gpt-5-mini": { input: 0.25, output: 2 },
};

export async function priceOf(home: string, { name, provider }: ModelChoice): Promise<Price | undefined> {
  const prices = { ...LIST_PRICES, ...(await readSettings(home)).prices };
  const undated = name.replace(/-\d{4}-?\d\d-?\d\d$/, "");
  return prices[name] ?? prices[undated] ?? (provider === "ollama" ? { input: 0, output: 0 } : undefined);
}
