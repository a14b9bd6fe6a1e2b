import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { defineConfig, type Plugin } from "vite";

/** Vite lists the licences of bundled code, but not those of assets. */
const fontLicence: Plugin = {
  name: "font-licence",
  generateBundle() {
    const source = readFileSync(createRequire(import.meta.url).resolve("@fontsource-variable/inter/LICENSE"));
    this.emitFile({ type: "asset", fileName: "font-license.txt", source });
  },
};

export default defineConfig({
  logLevel: "warn",
  plugins: [fontLicence],
  build: {
    outDir: "../dist/web",
    emptyOutDir: true,
    // The content security policy allows no data: URL.
    assetsInlineLimit: 0,
    license: { fileName: "licenses.md" },
    // "use client" is for server rendering, which this app has none of.
    rolldownOptions: { onLog: (level, log, report) => log.code !== "MODULE_LEVEL_DIRECTIVE" && report(level, log) },
  },
});
