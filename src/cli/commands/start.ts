import type { Command } from "commander";
import type { JsonFlag } from "../output.ts";

export function register(program: Command): void {
  const serving = (): Promise<typeof import("../serve.ts")> => import("../serve.ts");
  program
    .command("start")
    .description("run the gateway: platforms, scheduler, dashboard and, on a terminal with no platform set up, a chat")
    .option("--no-worker", "leave flows and deliveries to `reprise worker`")
    .action(async (flags: JsonFlag & { worker: boolean }) => (await serving()).serveGateway(flags));
  program
    .command("worker")
    .description("run flows and send deliveries, beside a gateway")
    .action(async () => (await serving()).serveWorker());
  program
    .command("chat")
    .description("talk to Reprise here; piped lines are answered in order")
    .addHelpText("after", '\nExample:\n  echo "remind me in 20 minutes to call back" | reprise chat')
    .action(async (flags: JsonFlag) => (await serving()).serveChat(flags));
}
