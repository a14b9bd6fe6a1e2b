import { telegramModule } from "../../src/adapters/telegram/module.ts";
import { startTelegram } from "../stand-ins/telegram.ts";
import { adapterContract } from "./contract.ts";

for (const mode of ["polling", "webhook"] as const) {
  adapterContract({
    name: `Telegram by ${mode}`,
    module: telegramModule,
    start: () => startTelegram({ mode }),
    has: { history: false, zones: false, forms: false, whispers: true, acknowledgements: true, replyChains: true },
  });
}
