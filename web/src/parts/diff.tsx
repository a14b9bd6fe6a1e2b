// biome-ignore-all lint/suspicious/noArrayIndexKey: lines repeat, and never move.
import type { ReactNode } from "react";

export function Diff({ text }: { text: string }): ReactNode {
  return (
    <pre className="diff">
      {text.split("\n").map((line, index) => {
        const Tag = line.startsWith("+") ? "ins" : line.startsWith("-") ? "del" : "span";
        return <Tag key={index}>{line.startsWith("@@") ? line : `${line.charAt(0)} ${line.slice(1)}`}</Tag>;
      })}
    </pre>
  );
}
