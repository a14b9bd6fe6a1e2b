import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { request } from "../api.ts";
import { Button } from "../parts/button.tsx";
import { Field } from "../parts/form.tsx";
import { Brand } from "../parts/shell.tsx";
import { Notice } from "../parts/states.tsx";

/** Exchanges the code in the address, if there is one, for a session. Gives the reason when that fails. */
export async function signInByLink(): Promise<string | null> {
  const code = new URLSearchParams(location.hash.slice(1)).get("code");
  if (!code) return null;
  history.replaceState(null, "", location.pathname);
  return request("POST", "/session", { code }).then(
    () => null,
    (error: Error) => error.message,
  );
}

export function SignInPage({ linkProblem }: { linkProblem: string | null }): ReactNode {
  const [token, setToken] = useState("");
  const signIn = useMutation({
    mutationFn: () => request("POST", "/session", { token }),
    onSuccess: () => location.reload(),
  });
  const problem = signIn.error?.message ?? linkProblem;
  return (
    <main className="sign-in">
      <Brand />
      <form
        className="card padded stack"
        onSubmit={(event) => {
          event.preventDefault();
          signIn.mutate();
        }}
      >
        <h1>Sign in</h1>
        <p className="muted">
          Run <code>npx reprise dashboard</code> where Reprise is installed and open the link that it prints, or paste
          the token here.
        </p>
        <Field label="Admin token">
          {(control) => (
            <input
              {...control}
              type="password"
              required
              autoComplete="current-password"
              value={token}
              onChange={(event) => setToken(event.target.value)}
            />
          )}
        </Field>
        {problem && <Notice tone="bad">{problem}</Notice>}
        <Button type="submit" look="primary" busy={signIn.isPending}>
          Sign in
        </Button>
      </form>
    </main>
  );
}
