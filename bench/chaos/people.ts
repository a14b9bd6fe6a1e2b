import { setTimeout as sleep } from "node:timers/promises";
import type { Channel, Person, Posted, Said } from "../../test/stand-ins/stand-in.ts";
import type { Random } from "./random.ts";
import type { Targets } from "./targets.ts";

const PEOPLE = 8;

/** One request that needs approval, and what its asker knows became of it. */
export interface Request {
  /** Unique, and all that the approved webhook says. */
  text: string;
  /** Set once the message was acknowledged. */
  said?: Said;
  /** The asker's first press that was acknowledged. */
  decision?: "Approve" | "Reject";
}

type Press = [who: "asker" | "stranger", label: "Approve" | "Reject"];

const HABITS: Press[][] = [
  [["asker", "Approve"]],
  [["asker", "Reject"]],
  [["stranger", "Approve"]],
  ...(["Approve", "Reject"] as const).flatMap((first): Press[][] => [
    [
      ["asker", first],
      ["asker", "Approve"],
    ],
    [
      ["stranger", "Approve"],
      ["asker", first],
    ],
  ]),
];

/** People who ask for something in Slack and answer its card: properly, twice, too late, or with no right to. */
export class People {
  readonly requests: Request[] = [];
  private readonly stranger: Person;
  private readonly desks: { person: Person; channel: Channel }[];
  private working: Promise<unknown> | undefined;
  private leaving = false;

  constructor(private readonly targets: Targets) {
    const { slack } = targets;
    this.stranger = slack.addPerson("stranger");
    this.desks = Array.from({ length: PEOPLE }, (_, index) => ({
      person: slack.addPerson(`person${index}`),
      channel: slack.addChannel(`desk${index}`),
    }));
  }

  start(random: Random): void {
    this.working = Promise.all(
      this.desks.map(async ({ person, channel }) => {
        const asking: Promise<void>[] = [];
        while (!this.leaving) {
          asking.push(this.ask(person, channel, random.pick(HABITS)));
          await sleep(random.between(2000, 6000));
        }
        await Promise.all(asking);
      }),
    );
  }

  async leave(): Promise<void> {
    this.leaving = true;
    await this.working;
  }

  private async ask(asker: Person, channel: Channel, presses: Press[]): Promise<void> {
    const { slack } = this.targets;
    const request: Request = { text: `request-${this.requests.length}-end` };
    this.requests.push(request);
    request.said = await slack.say(asker, `run ask text=${request.text}`, { in: channel }).catch(() => undefined);
    if (!request.said) return;
    await request.said.redeliver().catch(() => {});
    const card = await this.cardFor(request.said);
    if (!card) return;
    for (const [who, label] of presses) {
      const press = (): Promise<unknown> => slack.press(who === "asker" ? asker : this.stranger, card, label);
      // Slack shows a warning when a press is not acknowledged, and people press again.
      while (!(await press().catch(() => null))) await sleep(300);
      if (who === "asker") request.decision ??= label;
    }
  }

  private async cardFor({ place }: Said): Promise<Posted | undefined> {
    const { slack } = this.targets;
    for (; !this.leaving; await sleep(400)) {
      // Far cheaper than rendering every post.
      if (!slack.workspace.botPosts.some(({ message }) => message.thread_ts === place.thread)) continue;
      const card = slack.posts(place).find(({ buttons }) => buttons.includes("Approve"));
      if (card) return card;
    }
    return undefined;
  }
}
