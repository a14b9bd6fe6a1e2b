import { type App, createApp } from "../app/create-app.ts";
import { readConfig } from "../core/config.ts";

/** Runs a command on the store, whether or not a gateway is running. */
export async function withApp<T>(command: (app: App) => Promise<T>): Promise<T> {
  const app = await createApp(readConfig(process.env));
  try {
    return await command(app);
  } finally {
    await app.close();
  }
}
