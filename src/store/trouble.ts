const CODES = /^(SQLITE_(FULL|IOERR|BUSY|CANTOPEN)|08|53|57P0|25P03|40P01|ECONNREFUSED|ECONNRESET|EPIPE)/;
const MESSAGES = /^(Connection terminated|timeout exceeded when trying to connect|Client has encountered a connection)/;

/** The store is down, full or locked: the work is not at fault, and is picked up again later. */
export function isStoreTrouble(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  return CODES.test(String((error as NodeJS.ErrnoException).code)) || MESSAGES.test(error.message);
}
