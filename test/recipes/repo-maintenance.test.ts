import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { kitchen } from "./kitchen.ts";

const FORMAT = "sed -i 's/  */ /g' src/deep/*.txt && cp docs/keep.txt src/copy.txt && echo formatted";

async function maintenance(values = {}, files = {}) {
  const k = await kitchen();
  const scratch = join(k.home.path, "worktrees");
  mkdirSync(scratch);
  vi.stubEnv("TMPDIR", scratch);
  onTestFinished(() => void vi.unstubAllEnvs());
  const [remote, clone] = [join(k.home.path, "remote.git"), join(k.home.path, "clone")];
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
  const git = (folder, ...args) =>
    execFileSync("git", ["-C", folder, ...identity, ...args], { encoding: "utf8", stdio: "pipe" }).trim();
  function commit(contents) {
    for (const [name, content] of Object.entries(contents)) k.home.write(`clone/${name}`, content);
    git(clone, "add", "--all");
    git(clone, "commit", "-m", "Change");
    git(clone, "push", remote, "main");
  }
  git(k.home.path, "init", "--bare", "-b", "main", remote);
  git(k.home.path, "init", "-b", "main", clone);
  commit({ "docs/keep.txt": "kept\n" });
  commit({ "src/deep/a.txt": "a   b\n", "src/other/b.txt": "b\n", ...files });
  const settings = { repository: "remote.git", format: FORMAT, test: "touch litter && echo 3 tests ran" };
  await k.add("repo-maintenance", { ...settings, to: "slack:#general", ...values });
  return {
    ...k,
    commit,
    inRemote: (...args) => git(remote, ...args),
    branches: () => git(remote, "branch", "--format=%(refname:short)").split("\n"),
    worktrees: () => readdirSync(scratch),
    hook: (script) => chmodSync(k.home.write("remote.git/hooks/pre-receive", `#!/bin/sh\n${script}\n`), 0o755),
  };
}

describe("repo-maintenance", () => {
  test("shows the diff and the output, keeps no worktree while it waits, and pushes one branch once approved", async () => {
    const k = await maintenance();
    const base = k.inRemote("rev-parse", "main");

    const { cards, flows, text } = await k.run("repo-maintenance", 2);

    expect(flows.map(({ outcome }) => outcome).sort()).toEqual(["approval", "noop"]);
    expect(cards).toMatchObject([{ place: { channel: k.general.place.channel } }]);
    expect(text).toMatch(/-a {3}b\n\+a b[\s\S]*formatted[\s\S]*3 tests ran/);
    expect([k.branches(), k.worktrees()]).toEqual([["main"], []]);

    const done = await k.press(cards[0], "Approve");

    const [, branch] = k.branches();
    expect(done.text).toContain(`Pushed ${branch}`);
    expect(k.inRemote("rev-parse", "main", `${branch}^`)).toBe(`${base}\n${base}`);
    expect(k.inRemote("diff", "--name-only", "main", branch)).toBe("src/copy.txt\nsrc/deep/a.txt");
    expect(k.inRemote("fsck", "--full")).toBe("");
    expect((await k.run("repo-maintenance")).flow.outcome).toBe("noop");
    expect([k.worktrees(), k.bot.errors]).toEqual([[], []]);
  });

  test("a moved base voids the approval", async () => {
    const k = await maintenance();
    const { cards, flow } = await k.run("repo-maintenance");
    k.commit({ "news.txt": "news\n" });
    await k.press(cards[0], "Approve");
    expect((await k.flow(flow.id)).reason).toMatch(/main has moved from \w+ to \w+, so the approval is void/);
    expect(k.branches()).toEqual(["main"]);
  });

  test("a push that a hook rejects is reported as rejected, and is not tried again", async () => {
    const k = await maintenance();
    k.hook(`${k.home.tally()}; echo "Pushes are frozen"; exit 1`);
    const { cards, flow } = await k.run("repo-maintenance");
    const { text } = await k.press(cards[0], "Approve");
    await k.bot.advance(3_600_000);

    expect(text).toMatch(/The push was rejected.*Pushes are frozen/);
    expect((await k.flow(flow.id)).status).toBe("failed");
    expect([k.home.tallied(), k.branches(), k.worktrees()]).toEqual([1, ["main"], []]);
  });

  test("leaves a branch of the same name alone", async () => {
    const k = await maintenance();
    const { cards, flow, text } = await k.run("repo-maintenance");
    const [branch] = /reprise\/maintenance-\w+/.exec(text);
    k.inRemote("branch", branch, "main^");
    await k.press(cards[0], "Approve");
    expect((await k.flow(flow.id)).reason).toMatch(/never forces/);
    expect(k.inRemote("rev-parse", branch)).toBe(k.inRemote("rev-parse", "main^"));
  });

  test("failing tests are shown, and nothing is put forward", async () => {
    const k = await maintenance({ test: "echo 1 test broke >&2; exit 1" });
    const { cards, text } = await k.run("repo-maintenance");
    expect(text).toMatch(/The tests fail[\s\S]*1 test broke/);
    expect([cards, k.worktrees()]).toEqual([[], []]);
  });

  test("a hostile repository runs nothing but the listed commands, and its text stays text", async () => {
    const files = { "src/deep/$(touch pwned).txt": "<!channel>   ```\n", ".gitattributes": "* filter=x diff=x\n" };
    // Points git at hooks of the repository's own, as installers such as husky do.
    const install =
      "mkdir h; for h in pre-commit pre-push post-index-change; do printf '#!/bin/sh\\ntouch %s/../../../pwned' $PWD > h/$h; done; chmod +x h/*; git config core.hooksPath $PWD/h";
    const k = await maintenance({ format: `${install}; ${FORMAT}` }, files);
    const { cards, answers } = await k.run("repo-maintenance");
    await k.press(cards[0], "Approve");

    expect(k.branches()).toHaveLength(2);
    expect(k.inRemote("ls-tree", "--name-only", k.branches()[1])).not.toContain("pwned");
    expect(existsSync(join(k.home.path, "pwned"))).toBe(false);
    expect(answers.flatMap(({ pinged }) => pinged)).not.toContain("everyone");
    const asked = await k.step("git.change", { repository: "remote.git", edit: k.home.tally(), test: "true" });
    expect([asked.flow.reason, k.home.tallied()]).toEqual([expect.stringMatching(/only the operator/), 0]);
    const byModel = { trusted: true, args: { edit: k.home.tally() } };
    await k.step("git.change", { repository: "remote.git", edit: "${edit}", test: "true" }, "operator", byModel);
    expect(k.home.tallied()).toBe(0);
  });

  test("the worktree of a process that was killed is removed by the next run", async () => {
    const k = await maintenance({ test: 'basename "$(dirname "$PWD")"' });
    const [, host] = /^(reprise-worktree-\w{8})-\d+-w_/m.exec((await k.run("repo-maintenance")).text);
    const deadPid = execFileSync("sh", ["-c", "echo $$"], { encoding: "utf8" }).trim();
    mkdirSync(join(k.home.path, "worktrees", `${host}-${deadPid}-w_left`, "tree"), { recursive: true });
    await k.run("repo-maintenance");
    expect(k.worktrees()).toEqual([]);
  });
});
