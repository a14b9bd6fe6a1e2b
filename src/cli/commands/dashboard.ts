import type { Command } from "commander";
import { Credentials } from "../../http/credentials.ts";
import { gatewayUrl } from "../../store/gateway-address.ts";
import { type JsonFlag, print } from "../output.ts";
import { withApp } from "../with-app.ts";

export function register(program: Command): void {
  program
    .command("dashboard")
    .description("print a link that signs you in to the dashboard; it works once, within 15 minutes")
    .option("--token", "print the admin token instead, for the API")
    .action((flags: JsonFlag & { token?: boolean }) =>
      withApp(async (app) => {
        const credentials = await Credentials.open(app);
        const { token } = credentials;
        if (flags.token) return print(flags, { token }, () => [token]);
        const link = await credentials.signInLink(await gatewayUrl(app.store, app.config));
        print(flags, { link }, () => [link]);
      }),
    );
}
