import type { PersonId } from "../core/places.ts";

export interface AccountRow {
  id: string;
  owner: PersonId;
  name: string;
  kind: "mail" | "calendar";
  /** JSON. Nothing in it is secret. */
  settings: string;
  /** A mailbox's password, or a calendar's address. Erased when the account is revoked. */
  secret: string | null;
  created_at: number;
  revoked_at: number | null;
}

export interface AccountTables {
  accounts: AccountRow;
  account_uses: { account_id: string; automation_id: string };
  /** The messages and pages that a flow has taken on. A key is a hash, and tells nothing of the item. */
  handled_items: { scope: string; key: string; flow_id: string; at: number };
}
