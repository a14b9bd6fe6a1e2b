export const flows = `
create table grants (
  id text primary key, automation_id text not null, version integer not null, target text not null,
  target_name text not null, owner text not null, made_by text not null, made_at bigint not null, revoked_at bigint
);
create unique index grants_live on grants (automation_id, version, target) where revoked_at is null;

create table drafts (
  checkpoint_id text not null, person text not null, place text not null, value text,
  primary key (checkpoint_id, person)
);

create table tasks (id text primary key, label text not null, flow_id text not null unique);

create table dedupe_keys (key text primary key, flow_id text not null, taken_at bigint not null);

create index deliveries_card on deliveries (target, id) where role = 'card';
`;
