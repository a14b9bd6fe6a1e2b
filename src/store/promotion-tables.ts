import type { PersonId } from "../core/places.ts";

export interface OfferRow {
  id: string;
  channel: string;
  topic: string;
  person: PersonId;
  at: number;
  /** Days since 1970 in UTC, for the unique indexes that stop two workers from offering at once. */
  day: number;
  text: string;
  plan: string | null;
  lang: string;
  confidential: 0 | 1;
  proposal: string;
  payload: string;
  state: "open" | "accepted" | "declined";
  decided_by: PersonId | null;
  decided_at: number | null;
}

export interface PromotionTables {
  requests: {
    id: string;
    channel: string;
    /** Shared by the requests that are the same. */
    topic: string;
    person: PersonId;
    at: number;
    text: string;
    plan: string | null;
    link: string | null;
  };
  /** The latest request under each hash of wording. */
  request_keys: { channel: string; key: number; request_id: string };
  offers: OfferRow;
  offer_people: { person: PersonId; offer_id: string };
}
