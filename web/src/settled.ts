import { useEffect, useState } from "react";

/** The text once it has stopped changing. */
export function useSettled(text: string, ms = 150): string {
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), ms);
    return () => clearTimeout(timer);
  }, [text, ms]);
  return settled;
}

/** True for a moment after a list has changed, when a press may be meant for what was in that place before. */
export function useJustMoved(items: { id: string }[]): boolean {
  const order = items.map(({ id }) => id).join();
  return useSettled(order, 700) !== order;
}
