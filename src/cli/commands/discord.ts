import type { Command } from "commander";
import { UserError } from "../../core/errors.ts";
import { type JsonFlag, print, warn } from "../output.ts";

export function register(program: Command): void {
  program
    .command("discord")
    .description("set up the Discord bot")
    .command("invite")
    .description("print the link that adds the bot to a server")
    .option("--application <id>", "the application's id (default: asks Discord for DISCORD_TOKEN's)")
    .action(printInvite);
}

async function printInvite(flags: JsonFlag & { application?: string }): Promise<void> {
  const id = flags.application?.trim();
  if (id !== undefined && !/^\d{17,20}$/.test(id)) {
    throw new UserError("--application takes the number under General Information in Discord's Developer Portal.");
  }
  const { invite } = await import("../../adapters/discord/setup.ts");
  const link = await invite(process.env, id);
  print(flags, link, () => [link.url]);
  if (!flags.json) warn(`Open it as someone who can manage the server. It asks for: ${link.permissions.join(", ")}.`);
}
