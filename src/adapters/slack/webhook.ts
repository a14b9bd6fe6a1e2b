import { isValidSlackRequest } from "@slack/bolt";
import { isRecord } from "../../core/json.ts";
import type { Reply } from "./intake.ts";

/** Answers one POST from Slack: an event, a click, a command, or the check that the address is ours. */
export async function answerRequest(
  request: Request,
  signingSecret: string,
  handle: (body: unknown) => Promise<Reply>,
): Promise<Response> {
  const raw = await request.text();
  const headers = {
    "x-slack-signature": request.headers.get("x-slack-signature") ?? "",
    "x-slack-request-timestamp": Number(request.headers.get("x-slack-request-timestamp")),
  };
  if (!isValidSlackRequest({ signingSecret, body: raw, headers })) {
    return new Response("The signature is wrong or stale: check SLACK_SIGNING_SECRET and the clock.", { status: 401 });
  }
  const body = decode(raw, request.headers.get("content-type") ?? "");
  if (!isRecord(body)) return new Response("The body is not a Slack payload.", { status: 400 });
  if (body.type === "url_verification") return Response.json({ challenge: body.challenge });
  try {
    const reply = await handle(body);
    return reply ? Response.json(reply) : new Response(null, { status: 200 });
  } catch {
    return new Response("The event could not be stored.", { status: 503 });
  }
}

/** Events are JSON, commands are a form, and clicks are JSON in a form's `payload` field. */
function decode(raw: string, contentType: string): unknown {
  const form = contentType.includes("urlencoded") ? Object.fromEntries(new URLSearchParams(raw)) : null;
  if (form && form.payload === undefined) return form;
  try {
    return JSON.parse(form?.payload ?? raw);
  } catch {
    return null;
  }
}
