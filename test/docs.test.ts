import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const read = (path: string) => readFileSync(join(ROOT, path), "utf8");
const pages = readdirSync(join(ROOT, "docs"), { recursive: true, encoding: "utf8" })
  .filter((name) => name.endsWith(".md"))
  .map((name) => join("docs", name));

const links = ["README.md", ...pages].flatMap((page) =>
  [...read(page).matchAll(/\]\((?!\w+:|#)([^)#]+)/g)].map(([, target]) => ({
    page,
    target: join(dirname(page), target),
  })),
);

test("every link leads to a file, and every page is linked to", () => {
  expect(links.filter(({ target }) => !existsSync(join(ROOT, target)))).toEqual([]);
  expect(pages.filter((page) => !links.some(({ target }) => target === page))).toEqual([]);
});

test("every test that the guarantees name exists", () => {
  const named = [...read("docs/guarantees.md").matchAll(/\| ([^|]+) \| `(test\/[^`]+)` \|$/gm)];
  expect(named.length).toBeGreaterThanOrEqual(10);
  expect(named.filter(([, title, file]) => !read(file).includes(title)).map(([row]) => row)).toEqual([]);
});
