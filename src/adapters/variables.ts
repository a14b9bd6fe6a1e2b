import { UserError } from "../core/errors.ts";

/** A token from the environment, or undefined when it is unset or blank. */
export function readToken(env: NodeJS.ProcessEnv, variable: string): string | undefined {
  const value = env[variable]?.trim();
  if (value && !/^[!-~]+$/.test(value)) {
    throw new UserError(`${variable} holds a space or a character that no token has: copy it again.`);
  }
  return value || undefined;
}

/** A platform's base URL, with no trailing slash. */
export function readApiUrl(env: NodeJS.ProcessEnv, variable: string, usual: string): string {
  const url = env[variable]?.trim() || usual;
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
    throw new UserError(`${variable} is not a web address: unset it, or use one such as ${usual}.`);
  }
  return url.replace(/\/+$/, "");
}
