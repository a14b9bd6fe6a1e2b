import { z } from "zod";
import type { Mention } from "../../core/inbound.ts";
import { personId } from "../../core/places.ts";
import { escapeText } from "./render.ts";
import { maybeText, optional, type SlackMessage, slackPlace } from "./wire.ts";

const Inline = z.union([
  z.object({ type: z.literal("text"), text: z.string() }).transform(({ text }) => escapeText(text)),
  z.object({ type: z.literal("user"), user_id: z.string() }).transform(({ user_id }) => `<@${user_id}>`),
  z.object({ type: z.literal("channel"), channel_id: z.string() }).transform(({ channel_id }) => `<#${channel_id}>`),
  z.object({ type: z.literal("broadcast"), range: z.string() }).transform(({ range }) => `<!${range}>`),
  z.object({ type: z.literal("emoji"), name: z.string() }).transform(({ name }) => `:${name}:`),
  z
    .object({ type: z.literal("link"), url: z.string(), text: maybeText })
    .transform(({ url, text }) => `<${escapeText(text ? `${url}|${text}` : url)}>`),
]);
const Paragraph = z.object({ elements: z.array(Inline) }).transform(({ elements }) => elements.join("").trimEnd());
const List = z
  .object({ style: maybeText, elements: z.array(Paragraph) })
  .transform(({ style, elements }) => elements.map((item, n) => `${style === "ordered" ? `${n + 1}.` : "•"} ${item}`));
const RichText = z
  .tuple([z.object({ type: z.literal("rich_text"), elements: z.array(z.union([Paragraph, List])) })])
  .transform(([{ elements }]) => elements.flat().join("\n"));

const TextObject = z.object({ text: z.string() });
const Section = z.object({ text: optional(TextObject), fields: optional(z.array(TextObject)) });

/** All that a message says, still in Slack's escaped form. */
export function sourceOf(message: SlackMessage): string {
  const { text = "", blocks = [], attachments = [], files = [] } = message;
  // In `text`, bold and a typed asterisk look alike. The blocks that Slack's editor adds tell them apart.
  if (text) return (/[*_~`]/.test(text) && !message.bot_id && RichText.safeParse(blocks).data) || text;
  // Alerts from other apps often have no `text` at all.
  const lines = [
    ...blocks.map((block) => Section.parse(block)).flatMap(({ text, fields = [] }) => [text, ...fields]),
    ...attachments.map(({ title, text, fallback }) => ({ text: [title, text].filter(Boolean).join("\n") || fallback })),
    ...files.map(({ name }) => ({ text: name && escapeText(name) })),
  ];
  return lines.flatMap((line) => line?.text || []).join("\n");
}

export function mentionedUsers(source: string): string[] {
  return [...source.matchAll(/<@(\w+)[|>]/g)].flatMap(([, id]) => id ?? []);
}

/** Slack often leaves a channel's name out of its mention. */
export function unnamedChannels(source: string): string[] {
  return [...source.matchAll(/<#(\w+)\|?>/g)].flatMap(([, id]) => id ?? []);
}

export function withoutMentionOf(user: string, source: string): string {
  const mention = `<@${user}(?:\\|[^<>]*)?>`;
  return source.replace(new RegExp(`^\\s*${mention}[:,]?|[ \\u00a0]?${mention}`, "g"), "").trim();
}

/** Slack's escaped form as a person reads it. `names` holds people's and channels' names by id. */
export function readText(source: string, names: Map<string, string>): { text: string; mentions: Mention[] } {
  const mentions = new Map<string, Mention>();
  const readControl = (control: string): string => {
    const [target = "", ...rest] = unescapeText(control).split("|");
    const [id, label] = [target.slice(1), rest.join("|")];
    if (target.startsWith("!")) return label || `@${id.split("^")[0]}`;
    if (!/^[@#]/.test(target)) return readLink(target, label);
    const named = `${target[0]}${(target[0] === "#" && label) || names.get(id) || label || id}`;
    const mention: Mention = target.startsWith("@")
      ? { kind: "person", text: named, person: personId("slack", id) }
      : { kind: "channel", text: named, place: slackPlace(id) };
    // Two people may share a name, and each text has to stand for one of them.
    if (mentions.has(named) && JSON.stringify(mentions.get(named)) !== JSON.stringify(mention)) mention.text = target;
    mentions.set(mention.text, mention);
    return mention.text;
  };
  const parts = source.split(/<([^<>]+)>/).map((part, index) => (index % 2 ? readControl(part) : unescapeText(part)));
  return { text: parts.join(""), mentions: [...mentions.values()] };
}

function readLink(url: string, label: string): string {
  // Slack links anything that looks like an address, even `notes.md`; the label is then what was typed.
  if (["http://", "mailto:", "tel:"].some((scheme) => url === scheme + label)) return label;
  return label === url || url === `https://${label}` || !label ? url : `${label} (${url})`;
}

function unescapeText(text: string): string {
  return text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");
}
