import { z } from "zod";
import { readConfig } from "../core/config.ts";
import { UserError } from "../core/errors.ts";
import { OPERATOR } from "../core/places.ts";
import { ManagedFlows } from "../flows/managed/managed-flows.ts";
import { findTask, startTask } from "../flows/tasks/ledger.ts";
import { type Workflow, workflowSchema } from "../flows/workflow/form.ts";
import { readWorkflowFile } from "../flows/workflow/read-file.ts";
import { createApp } from "./create-app.ts";
import { driveFlow } from "./drive.ts";
import type { Reprise } from "./open-reprise.ts";

async function workflowFrom(given: Workflow | string): Promise<Workflow> {
  if (typeof given === "string") return readWorkflowFile(given);
  const parsed = workflowSchema.safeParse(given);
  if (!parsed.success) throw new UserError(`That is not a workflow.\n${z.prettifyError(parsed.error)}`);
  return parsed.data;
}

export async function openLibrary(env: NodeJS.ProcessEnv): Promise<Reprise> {
  const app = await createApp(readConfig(env));
  const { store } = app;
  return {
    flows: new ManagedFlows(store),
    async startTask({ label, workflow, args }) {
      const steps = await workflowFrom(workflow);
      const facts = { label, args, cause: "command", owner: OPERATOR, trusted: true } as const;
      return (await store.write((tx) => startTask(tx, steps, facts))).id;
    },
    runTask: async (id) => void (await driveFlow(app, (await findTask(store.db, id)).flow_id)),
    close: app.close,
  };
}
