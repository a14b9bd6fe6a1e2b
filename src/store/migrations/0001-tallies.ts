export const tallies = `
create table tallies (name text primary key, total bigint not null);
`;
