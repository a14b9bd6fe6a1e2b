import { createHash } from "node:crypto";

/** Repeatable choices. Each purpose has a stream of its own, so that timing in one does not shift another. */
export class Random {
  private draws = 0;

  constructor(private readonly seed: string) {}

  next(): number {
    return (
      createHash("sha256")
        .update(`${this.seed}/${this.draws++}`)
        .digest()
        .readUInt32BE() /
      2 ** 32
    );
  }

  between(least: number, most: number): number {
    return least + Math.floor(this.next() * (most - least + 1));
  }

  pick<T>(items: readonly T[]): T {
    return items[this.between(0, items.length - 1)] as T;
  }

  shuffled<T>(items: readonly T[]): T[] {
    const keyed = items.map((item) => ({ item, key: this.next() }));
    return keyed.sort((a, b) => a.key - b.key).map(({ item }) => item);
  }
}
