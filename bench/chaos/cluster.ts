import { setTimeout as sleep } from "node:timers/promises";
import { type Installation, type Profile, type Program, until } from "../rig/installation.ts";

const NODE_FLAGS = ["--import", new URL("skewed-clock.js", import.meta.url).href];
const ROLES: Record<Profile, string[]> = {
  sqlite: ["start", "worker"],
  postgres: ["start", "start", "worker", "worker", "worker"],
};

/** One process under a supervisor, which starts it again whenever it ends. */
export class Member {
  /** Set while it is ready. */
  program: Program | undefined;
  /** A fault has it. */
  busy = false;
  readyAt = 0;
  private ending = false;
  private retired = false;

  constructor(
    readonly command: string,
    private readonly installation: Installation,
    private readonly onDeath: (what: string) => void,
  ) {}

  async supervise(): Promise<void> {
    while (!this.retired) {
      const program = this.installation.launch([this.command], NODE_FLAGS);
      // It rightly refuses to start while a server is down.
      const started = await program.ready.then(
        () => true,
        () => false,
      );
      if (!started) {
        await sleep(500);
        continue;
      }
      [this.program, this.ending, this.readyAt] = [program, false, Date.now()];
      await program.ended;
      this.program = undefined;
      if (!this.ending && !this.retired)
        this.onDeath(`"reprise ${this.command}" ended: ${program.stderr.slice(-1500)}`);
    }
  }

  /** Resolves once its successor is ready. */
  async replace(signal: "SIGKILL" | "SIGTERM"): Promise<void> {
    const before = this.program;
    this.ending = true;
    await before?.end(signal);
    await until(() => this.program && this.program !== before, `"reprise ${this.command}" to come back`);
  }

  retire(): void {
    this.retired = true;
  }
}

export class Cluster {
  readonly members: Member[];
  /** Processes that ended when nothing had told them to. */
  readonly deaths: string[] = [];

  constructor(installation: Installation, profile: Profile) {
    this.members = ROLES[profile].map((command) => new Member(command, installation, (what) => this.deaths.push(what)));
  }

  start(): Promise<void> {
    for (const member of this.members) void member.supervise();
    return this.ready();
  }

  ready(): Promise<void> {
    return until(() => this.members.every(({ program }) => program), "every process to be ready");
  }

  retire(): void {
    for (const member of this.members) member.retire();
  }
}
