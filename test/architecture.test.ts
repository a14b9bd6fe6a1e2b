import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";

const SOURCE = fileURLToPath(new URL("../src", import.meta.url));
const LAYERS =
  "core store queue adapters delivery flows approvals scheduler promotion hooks actions agent app http cli".split(" ");
const SDKS = { "@slack/": "adapters/slack", "discord.js": "adapters/discord", grammy: "adapters/telegram" };

const imports = readdirSync(SOURCE, { recursive: true, encoding: "utf8" })
  .filter((file) => file.endsWith(".ts"))
  .flatMap((file) =>
    [...readFileSync(join(SOURCE, file), "utf8").matchAll(/(?:from |import\(|^import )"([^"]+)"/gm)].map(
      ([, imported]) => ({ file, imported }),
    ),
  );

/** The entry points at the top of `src` stand above every folder. */
const layerOf = (file: string) => (file.includes(sep) ? LAYERS.indexOf(file.split(sep)[0]) : LAYERS.length);

test("imports point one way", () => {
  const inward = imports.filter(({ imported }) => imported.startsWith("."));
  const wrong = inward.filter(({ file, imported }) => {
    const layer = layerOf(relative(SOURCE, join(SOURCE, dirname(file), imported)));
    return layer === -1 || layer > layerOf(file);
  });
  expect(inward.length).toBeGreaterThan(100);
  expect(wrong).toEqual([]);
});

test("a platform's SDK is imported by its adapter alone", () => {
  const strays = Object.entries(SDKS).flatMap(([sdk, folder]) =>
    imports.filter(({ file, imported }) => imported.startsWith(sdk) && !file.replaceAll(sep, "/").startsWith(folder)),
  );
  expect(strays).toEqual([]);
});
