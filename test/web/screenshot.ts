import { test } from "vitest";
import { loaded, openDashboard } from "./browser.ts";
import { busyHome } from "./demo.ts";

test("docs/dashboard.png", async () => {
  const { home } = await busyHome(21);
  const { page } = await openDashboard(home, { viewport: { width: 1200, height: 620 }, deviceScaleFactor: 1.5 });
  await loaded(page);
  await page.evaluate("document.fonts.ready");
  await page.screenshot({ path: "docs/dashboard.png" });
});
