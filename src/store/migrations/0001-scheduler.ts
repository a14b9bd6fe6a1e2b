export const scheduler = `
create index automations_watched on automations (id) where enabled = 1 and trigger_kind in ('on-exit', 'stream');
create index automations_exceptional on automations (enabled, failure_cause)
  where ended_at is null and (enabled = 0 or failure_cause is not null);

alter table automation_versions add column workflow_hash text not null default '';
create index automation_versions_workflow on automation_versions (workflow_hash);
create index flows_output on flows (output_hash) where output_hash is not null;
create index steps_output on steps (output_hash) where output_hash is not null;
create index audit_notices on audit (id) where event = 'notice';
`;
