type LogLine = (fields: Record<string, unknown>, message: string) => void;

export interface Log {
  debug: LogLine;
  info: LogLine;
  warn: LogLine;
  error: LogLine;
}

const ignore: LogLine = () => {};

export const silentLog: Log = { debug: ignore, info: ignore, warn: ignore, error: ignore };
