import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as { port: number };
  await new Promise((resolve) => server.close(resolve));
  return port;
}

function findProgram(name: string, more: string[] = []) {
  const folders = [...more, ...(process.env.PATH ?? "").split(delimiter)];
  return folders.map((folder) => join(folder, name)).find((path) => existsSync(path));
}

const DEBIAN_POSTGRES = "/usr/lib/postgresql";
const debianFolders = existsSync(DEBIAN_POSTGRES)
  ? readdirSync(DEBIAN_POSTGRES).map((v) => join(DEBIAN_POSTGRES, v, "bin"))
  : [];
const programs = {
  redis: findProgram("redis-server") ?? findProgram("valkey-server"),
  initdb: findProgram("initdb", debianFolders),
  postgres: findProgram("postgres", debianFolders),
};

export const missingServers = [...(programs.redis ? [] : ["redis-server"]), ...(programs.initdb ? [] : ["PostgreSQL"])];

/** A private server on loopback that can be stopped and started again with its data. */
function server(url: string, folder: string, launch: () => ReturnType<typeof spawn>, readyLine: RegExp) {
  let child: ReturnType<typeof spawn> | undefined;
  const handle = {
    url,
    async start() {
      const started = launch();
      child = started;
      let output = "";
      await new Promise((resolve, reject) => {
        const read = (chunk: Buffer) => {
          output = `${output}${chunk}`.slice(-4000);
          if (readyLine.test(output)) resolve(null);
        };
        started.stdout?.on("data", read);
        started.stderr?.on("data", read);
        started.once("exit", () => reject(new Error(`The server did not start:\n${output}`)));
      });
      return handle;
    },
    /** SIGINT is a quick, clean stop for both servers. */
    async stop(signal: NodeJS.Signals = "SIGINT") {
      if (!child || child.exitCode !== null || child.signalCode !== null) return;
      child.kill(signal);
      await once(child, "exit");
    },
    async remove() {
      await handle.stop();
      rmSync(folder, { recursive: true, force: true });
    },
  };
  return handle;
}

export async function startRedis() {
  const [port, folder] = [await freePort(), mkdtempSync(join(tmpdir(), "reprise-redis-"))];
  const flags = ["--port", `${port}`, "--bind", "127.0.0.1", "--dir", folder, "--appendonly", "yes", "--save", ""];
  return server(
    `redis://127.0.0.1:${port}`,
    folder,
    () => spawn(programs.redis ?? "", flags),
    /Ready to accept/i,
  ).start();
}

export async function startPostgres() {
  const [port, folder] = [await freePort(), mkdtempSync(join(tmpdir(), "reprise-postgres-"))];
  // PostgreSQL refuses to run as root.
  const id = (flag: string) => Number(execFileSync("id", [flag, "nobody"]));
  const user = process.getuid?.() === 0 ? { uid: id("-u"), gid: id("-g") } : undefined;
  if (user) chownSync(folder, user.uid, user.gid);
  const options = { ...user, cwd: folder, env: { ...process.env, LC_ALL: "C" } };
  execFileSync(
    programs.initdb ?? "",
    ["-D", folder, "-U", "reprise", "-A", "trust", "-E", "UTF8", "--no-sync"],
    options,
  );
  const flags = ["-D", folder, "-p", `${port}`, "-h", "127.0.0.1", "-k", "", "-c", "max_connections=300"];
  const launch = () => spawn(programs.postgres ?? "", flags, options);
  return server(`postgres://reprise@127.0.0.1:${port}/postgres`, folder, launch, /ready to accept connections/).start();
}
