import type { ReactNode } from "react";

/** A named piece of text, shown as it is. An empty one is left out. */
export function Value({ name, text, className }: { name: string; text: string | null; className?: string }): ReactNode {
  return (
    text && (
      <div>
        <small>{name}</small>
        <pre className={className}>{text}</pre>
      </div>
    )
  );
}
