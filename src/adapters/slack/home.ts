import { z } from "zod";
import { SECOND } from "../../core/clock.ts";
import { messageOf } from "../../core/errors.ts";
import { personId } from "../../core/places.ts";
import type { AdapterHost } from "../adapter.ts";
import { pause } from "../backoff.ts";
import type { SlackApi } from "./api.ts";
import { homeView } from "./views.ts";

/** A click is acted on after it is stored, so the tab is drawn again soon, and twice more for slower work. */
const REDRAW_GAPS_MS = [SECOND / 2, 2 * SECOND, 8 * SECOND];

/** The App Home tab. It is drawn in the background, and a failure only leaves the last drawing in place. */
export class HomeTab {
  private readonly closing = new AbortController();

  constructor(
    private readonly api: SlackApi,
    private readonly host: AdapterHost,
  ) {}

  opened(user: string): void {
    void this.draw(user, [0]);
  }

  clicked(user: string): void {
    void this.draw(user, REDRAW_GAPS_MS);
  }

  close(): void {
    this.closing.abort();
  }

  private async draw(user: string, gaps: number[]): Promise<void> {
    let shown = "";
    try {
      for (const gap of gaps) {
        await pause(gap, this.closing.signal);
        if (this.closing.signal.aborted) return;
        const view = JSON.stringify(homeView(await this.host.overview(personId("slack", user))));
        if (view !== shown) await this.api.read("views.publish", { user_id: user, view }, z.unknown());
        shown = view;
      }
    } catch (error) {
      this.host.log.warn({ user, reason: messageOf(error) }, "Slack's Home tab could not be drawn");
    }
  }
}
