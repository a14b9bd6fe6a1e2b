import { type ChatCompletionRequest, LLMock } from "@copilotkit/aimock";

export type Wire = "anthropic" | "openai" | "ollama" | "compatible";

/** One request, as the loopback server read it from either wire format. */
export interface Asked {
  model: string;
  system: string;
  /** Everything but the system prompt. */
  text: string;
  /** The last thing that the user said. */
  request: string;
  tools: string[];
  /** The tool results since then. */
  results: string[];
  /** How many replies with tool calls the model has given since then. */
  round: number;
}

export type Answer = string | object;
export type Script = (asked: Asked) => Answer | Promise<Answer>;

const USAGE = { prompt_tokens: 1000, completion_tokens: 100, input_tokens: 1000, output_tokens: 100 };

function read({ model, messages, tools = [] }: ChatCompletionRequest): Asked {
  const textOf = ({ content }) => (Array.isArray(content) ? content.map(({ text }) => text).join("") : (content ?? ""));
  const from = messages.findLastIndex(({ role }) => role === "user");
  const since = messages.slice(from + 1);
  const isSystem = ({ role }) => role === "system" || role === "developer";
  return {
    model,
    system: messages.filter(isSystem).map(textOf).join("\n"),
    text: messages
      .filter((message) => !isSystem(message))
      .map(textOf)
      .join("\n"),
    request: textOf(messages[from]),
    tools: tools.map((tool) => tool.function.name),
    results: since.filter(({ role }) => role === "tool").map(textOf),
    round: since.filter(({ tool_calls }) => tool_calls?.length).length,
  };
}

export function calls(...wanted: [name: string, input: unknown][]) {
  return {
    toolCalls: wanted.map(([name, input]) => ({
      name,
      arguments: typeof input === "string" ? input : JSON.stringify(input),
    })),
  };
}

export const call = (name: string, input: unknown = {}) => calls([name, input]);

export function refusal(status: number, message: string, retryAfter?: number) {
  return { error: { message, type: "api_error" }, status, retryAfter };
}

/** Gives these replies, one for each round of a turn, and then repeats the tool results as its answer. */
export function rounds(...replies: Answer[]): Script {
  return ({ round, results }) => replies[round] ?? `Results: ${results.join(" | ")}`;
}

/** A scripted model on loopback, which the real provider clients talk to. Each reply uses 1,100 tokens. */
export async function serveModel(script: Script, wire: Wire = "anthropic") {
  const mock = new LLMock({ port: 0, host: "127.0.0.1" });
  const model = {
    script,
    asked: [] as Asked[],
    mock,
    env: {} as Record<string, string>,
    async close() {
      const stopped = mock.stop();
      // A client's idle connection would hold it up for seconds.
      server.closeAllConnections();
      await stopped;
    },
  };
  mock.addFixture({
    match: {},
    async response(request) {
      model.asked.push(read(request));
      const answer = await model.script(read(request));
      if (typeof answer === "string") return { content: answer, usage: USAGE };
      return "error" in answer ? answer : { usage: USAGE, ...answer };
    },
  });
  model.env = {
    REPRISE_MODEL: `${wire}/${wire === "anthropic" ? "claude-sonnet-4-5" : wire === "openai" ? "gpt-4o" : "local"}`,
    REPRISE_MODEL_URL: await mock.start(),
    ...(wire === "anthropic" && { ANTHROPIC_API_KEY: "sk-ant-test-key-1" }),
    ...(wire === "openai" && { OPENAI_API_KEY: "sk-openai-test-key-1" }),
  };
  const { server } = mock.serverInstance;
  return model;
}
