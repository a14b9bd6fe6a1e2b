export const promotion = `
create table requests (
  id text primary key, channel text not null, topic text not null, person text not null, at bigint not null,
  "text" text not null, plan text, link text
);
create index requests_topic on requests (channel, topic, at);
create index requests_person on requests (person);
create index requests_at on requests (at);

create table request_keys (channel text not null, key integer not null, request_id text not null, primary key (channel, key));
create index request_keys_request on request_keys (request_id);

create table offers (
  id text primary key, channel text not null, topic text not null, person text not null, at bigint not null,
  day integer not null, "text" text not null, plan text, lang text not null, confidential integer not null,
  proposal text not null, payload text not null, state text not null, decided_by text, decided_at bigint
);
create unique index offers_topic on offers (channel, topic, day);
create unique index offers_person on offers (person, day);
create index offers_at on offers (at);

create table offer_people (person text not null, offer_id text not null, primary key (person, offer_id));
`;
