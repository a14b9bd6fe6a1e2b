export const agent = `
create table session_entries (
  id text primary key, session text not null, person text not null, summary_through text, request text not null,
  answer text not null, work text, exposure text not null, at bigint not null
);
create index session_entries_session on session_entries (session, id);
create index session_entries_person on session_entries (person);

create table model_calls (
  id text primary key, flow_id text not null, automation_id text, model text not null, input_tokens integer not null,
  output_tokens integer not null, cost bigint, ms integer not null, at bigint not null
);
create index model_calls_flow on model_calls (flow_id);
create index model_calls_automation on model_calls (automation_id, at);
create index model_calls_at on model_calls (at);

create table orders (version integer primary key, content text not null, rules text not null, at bigint not null);
`;
