/** Work that was started and is not awaited where it began. Each piece handles its own errors. */
export class InFlight {
  private readonly pieces = new Set<Promise<unknown>>();

  get size(): number {
    return this.pieces.size;
  }

  add(piece: Promise<unknown>, onDone: () => void): void {
    this.pieces.add(piece);
    void piece.finally(() => {
      this.pieces.delete(piece);
      onDone();
    });
  }

  async idle(): Promise<void> {
    while (this.pieces.size > 0) await Promise.all(this.pieces);
  }
}
