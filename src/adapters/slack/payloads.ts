import { z } from "zod";
import { REPEAT_SHORTCUT } from "./manifest.ts";
import { maybeFlag, maybeText, optional, SlackMessage, Timestamp } from "./wire.ts";

const WithId = z.object({ id: z.string() });

const MessageEvent = SlackMessage.extend({
  type: z.enum(["message", "app_mention"]),
  channel: z.string(),
  // Editing a message with a mention sends `app_mention` again, even after the first has left the inbox.
  edited: z.null().optional(),
});

const EventCallback = z.object({
  type: z.literal("event_callback"),
  event: z.discriminatedUnion("type", [
    MessageEvent,
    z.object({ type: z.literal("app_home_opened"), user: z.string(), tab: maybeText }),
    z.object({ type: z.enum(["tokens_revoked", "app_uninstalled"]) }),
  ]),
});

const Press = z.object({
  type: z.literal("block_actions"),
  user: WithId,
  trigger_id: maybeText,
  channel: optional(WithId),
  container: optional(
    z.object({ channel_id: maybeText, message_ts: maybeText, thread_ts: maybeText, is_ephemeral: maybeFlag }),
  ),
  message: optional(z.object({ ts: maybeText, thread_ts: maybeText })),
  actions: z.tuple([z.object({ value: z.string(), action_ts: optional(Timestamp) })], z.unknown()),
});
export type Press = z.infer<typeof Press>;

const FieldState = z.object({ value: maybeText, selected_option: optional(z.object({ value: z.string() })) });

const Submission = z.object({
  type: z.literal("view_submission"),
  user: WithId,
  view: z.object({
    id: maybeText,
    private_metadata: z.string(),
    state: z.object({ values: z.record(z.string(), z.record(z.string(), FieldState)) }),
  }),
});
export type Submission = z.infer<typeof Submission>;

const Shortcut = z.object({
  type: z.literal("message_action"),
  callback_id: z.literal(REPEAT_SHORTCUT),
  user: WithId,
  channel: WithId,
  message: SlackMessage,
  trigger_id: maybeText,
  action_ts: optional(Timestamp),
});
export type Shortcut = z.infer<typeof Shortcut>;

const Command = z
  .object({ command: z.string(), text: maybeText, user_id: z.string(), channel_id: z.string(), trigger_id: maybeText })
  .transform((command) => ({ ...command, type: "command" as const }));
export type Command = z.infer<typeof Command>;

/** Everything from Slack that Reprise acts on. The rest is acknowledged and dropped. */
export const Payload = z.union([EventCallback, Press, Submission, Shortcut, Command]);
export type Payload = z.infer<typeof Payload>;

/** Where a button was pressed. A form carries this to its submission. No channel means the Home tab. */
export const Spot = z.object({ action: z.string(), channel: maybeText, thread: maybeText, card: maybeText });
export type Spot = z.infer<typeof Spot>;
