import { checkpointForm } from "../approvals/chat.ts";
import { openCheckpoints } from "../approvals/checkpoints.ts";
import type { InboundClick } from "../core/inbound.ts";
import type { Form, Message } from "../core/message.ts";
import { type PersonId, type Place, type Platform, placeOfKey } from "../core/places.ts";
import type { Services } from "../flows/services.ts";

export function formFor({ store, config }: Services, click: InboundClick): Promise<Form | null> {
  return checkpointForm(store.db, config, click);
}

export async function overview(_services: Services, _person: PersonId): Promise<Message[]> {
  return [];
}

export async function awaitedPlaces({ store }: Services, platform: Platform): Promise<Place[]> {
  const keys = (await openCheckpoints(store.db)).flatMap(({ place }) => place ?? []);
  return [...new Set(keys)].map(placeOfKey).filter((place) => place.platform === platform);
}
