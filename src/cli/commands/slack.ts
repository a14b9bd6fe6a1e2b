import { type Command, Option } from "commander";
import { slackManifest } from "../../adapters/slack/manifest.ts";
import { UserError } from "../../core/errors.ts";
import { type JsonFlag, printJson, warn } from "../output.ts";

interface ManifestFlags extends JsonFlag {
  url?: string;
  socket?: boolean;
}

export function register(program: Command): void {
  program
    .command("slack")
    .description("set up the Slack app")
    .command("manifest")
    .description("print an app manifest to paste into Slack")
    .option("--url <address>", "receive events over HTTP at this public address (default: REPRISE_URL)")
    .addOption(new Option("--socket", "use Socket Mode even when REPRISE_URL is set").conflicts("url"))
    .action(printManifest);
}

function printManifest(flags: ManifestFlags): void {
  const publicUrl = flags.socket ? undefined : (flags.url ?? process.env.REPRISE_URL)?.trim() || undefined;
  if (publicUrl && !(/^https?:\/\/[^\s?#]+$/i.test(publicUrl) && URL.canParse(publicUrl))) {
    throw new UserError(`"${publicUrl}" is not a base address. Use one such as https://bot.example.com, or --socket.`);
  }
  printJson(slackManifest(publicUrl));
  if (flags.json) return;
  // On standard error, so that the manifest can be piped.
  warn('\nPaste this at https://api.slack.com/apps, under "Create New App", "From a manifest", and install the app.');
  warn(
    publicUrl
      ? "Then set SLACK_BOT_TOKEN and SLACK_SIGNING_SECRET. Slack must be able to reach that address over HTTPS."
      : "Then set SLACK_BOT_TOKEN, and SLACK_APP_TOKEN to an app-level token with the connections:write scope.",
  );
}
