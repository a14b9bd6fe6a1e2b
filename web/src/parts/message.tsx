// biome-ignore-all lint/suspicious/noArrayIndexKey: a message's parts have no identity but their place.
import type { ReactNode } from "react";
import { type Message, type Span, spanText } from "../../../src/core/message.ts";
import { exactTime, fromNow } from "../words.ts";

/** Anything but a web address, such as `javascript:`, stays text. */
export function Outside({ href, label }: { href: string; label?: string | undefined }): ReactNode {
  if (!/^https?:\/\//i.test(href)) return label ? `${label} (${href})` : href;
  return (
    <a href={href} title={href} target="_blank" rel="noreferrer">
      {label ?? href}
    </a>
  );
}

function Inline({ span }: { span: Span }): ReactNode {
  if (typeof span === "string") return span;
  if ("bold" in span) return <strong>{span.bold}</strong>;
  if ("code" in span) return <code>{span.code}</code>;
  if ("link" in span) return <Outside href={span.link} label={span.label} />;
  return <span className="mention">{spanText(span)}</span>;
}

const TAGS = { text: "p", quote: "blockquote", note: "small" } as const;

export function MessageText({ message }: { message: Message }): ReactNode {
  return (
    <div className="message">
      {message.blocks.map((block, place) => {
        if (block.kind === "code") return <pre key={place}>{block.text}</pre>;
        const Tag = TAGS[block.kind];
        return (
          <Tag key={place} dir="auto">
            {block.spans.map((span, index) => (
              <Inline key={index} span={span} />
            ))}
          </Tag>
        );
      })}
    </div>
  );
}

export function Time({ at, as = fromNow }: { at: string; as?: (at: string) => string }): ReactNode {
  return (
    <time dateTime={at} title={exactTime(at)}>
      {as(at)}
    </time>
  );
}
