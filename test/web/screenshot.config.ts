import { defineConfig } from "vitest/config";

// The picture is taken under Vitest because the stand-ins and helpers that it shares with the tests live there.
export default defineConfig({ test: { include: ["test/web/screenshot.ts"], testTimeout: 300_000 } });
