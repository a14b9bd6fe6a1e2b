import { OPERATOR, type PersonId } from "./places.ts";

/** Who the operator has listed. */
export interface Access {
  admins: PersonId[];
  allow: PersonId[];
}

export function isAdmin(access: Access, person: PersonId): boolean {
  return person === OPERATOR || access.admins.includes(person);
}

export function isListed(access: Access, person: PersonId): boolean {
  return access.allow.includes(person) || access.admins.includes(person);
}

export function mayManage(access: Access, person: PersonId, owner: PersonId): boolean {
  return person === owner || isAdmin(access, person);
}
