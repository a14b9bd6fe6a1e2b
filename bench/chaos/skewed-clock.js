// Preloaded into each process under test. On SIGUSR2 its wall clock moves by the milliseconds in its own skew file.
import { readFileSync } from "node:fs";

const RealDate = Date;
let skew = 0;
const now = () => RealDate.now() + skew;

process.on("SIGUSR2", () => {
  skew = Number(readFileSync(`skew-${process.pid}`, "utf8"));
});

globalThis.Date = new Proxy(RealDate, {
  construct: (target, args, newTarget) => Reflect.construct(target, args.length > 0 ? args : [now()], newTarget),
  get: (target, name) => (name === "now" ? now : Reflect.get(target, name)),
});
