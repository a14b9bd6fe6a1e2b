import { createInterface, type Interface } from "node:readline";
import { Writable } from "node:stream";

/** Asks on standard error and reads standard input, from a terminal or a pipe. */
export class Prompter {
  readonly interactive = Boolean(process.stdin.isTTY);
  /** The input has run out, or the person pressed Ctrl-C. */
  ended = false;
  private echoing = false;
  private readonly reader: Interface;
  private readonly lines: AsyncIterator<string>;

  constructor() {
    const output = new Writable({
      write: (chunk, _encoding, done) => {
        if (this.echoing) process.stderr.write(chunk);
        done();
      },
    });
    this.reader = createInterface({
      input: process.stdin,
      output,
      terminal: this.interactive,
      historySize: 0,
      crlfDelay: Number.POSITIVE_INFINITY,
    });
    this.reader.on("SIGINT", () => this.reader.close());
    this.lines = this.reader[Symbol.asyncIterator]();
  }

  async ask(question: string, { hidden = false } = {}): Promise<string> {
    if (this.ended) return "";
    const echoing = this.interactive && !hidden;
    this.echoing = echoing;
    this.reader.setPrompt(question);
    if (echoing) this.reader.prompt();
    else process.stderr.write(question);
    const line = await this.lines.next();
    this.echoing = false;
    this.ended = line.done === true;
    if (!echoing || this.ended) process.stderr.write("\n");
    return line.done ? "" : line.value;
  }

  close(): void {
    this.reader.close();
  }
}
