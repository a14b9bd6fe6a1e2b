export const accounts = `
create table accounts (
  id text primary key, owner text not null, name text not null, kind text not null, settings text not null,
  secret text, created_at bigint not null, revoked_at bigint
);
create unique index accounts_name on accounts (owner, name);

create table account_uses (account_id text not null, automation_id text not null, primary key (account_id, automation_id));

create table handled_items (scope text not null, key text not null, flow_id text not null, at bigint not null, primary key (scope, key));
`;
