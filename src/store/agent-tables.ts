import type { PersonId } from "../core/places.ts";

/** One exchange in a session, or a summary of earlier ones. */
export interface SessionEntryRow {
  id: string;
  session: string;
  person: PersonId;
  /** The last entry that a summary stands for. Null for an exchange. */
  summary_through: string | null;
  request: string;
  answer: string;
  /** The tool calls and results between the two, which only this person's later turns see. */
  work: string | null;
  exposure: string;
  at: number;
}

export interface ModelCallRow {
  id: string;
  flow_id: string;
  automation_id: string | null;
  model: string;
  input_tokens: number;
  output_tokens: number;
  /** Millionths of a dollar. Null when the model's price is not known. */
  cost: number | null;
  ms: number;
  at: number;
}

export interface OrdersRow {
  version: number;
  /** The whole file. Empty when it was removed. */
  content: string;
  rules: string;
  at: number;
}

export interface AgentTables {
  session_entries: SessionEntryRow;
  model_calls: ModelCallRow;
  orders: OrdersRow;
}
