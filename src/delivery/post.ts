import type { Dispatcher } from "undici";
import { SEND_TIMEOUT_MS } from "../core/sending.ts";

const LONGEST_ANSWER_BYTES = 64 * 1024;

export interface Answer {
  status: number;
  retryAfter: unknown;
}

/** A POST of which only the status matters. It skips the streams and signals that cost more than the request itself. */
export function postForStatus(
  dispatcher: Dispatcher,
  url: URL,
  headers: Record<string, string>,
  body: string,
): Promise<Answer> {
  return new Promise((resolve, reject) => {
    let request: Dispatcher.DispatchController | undefined;
    let answer: Answer | undefined;
    let ended = false;
    let bytes = 0;
    const end = (error?: Error): void => {
      ended = true;
      clearTimeout(timer);
      if (answer) resolve(answer);
      else reject(error);
    };
    const giveUp = (reason: string): void => {
      const error = new Error(reason);
      end(error);
      request?.abort(error);
    };
    const timer = setTimeout(giveUp, SEND_TIMEOUT_MS, "it timed out");
    dispatcher.dispatch(
      { origin: url.origin, path: url.pathname + url.search, method: "POST", headers, body },
      {
        onRequestStart(controller) {
          request = controller;
          // A connection that came too late must not carry it after all.
          if (ended) giveUp("it timed out");
        },
        onResponseStart(_controller, status, { "retry-after": retryAfter }) {
          if (status >= 200) answer = { status, retryAfter };
        },
        onResponseData(_controller, chunk) {
          bytes += chunk.length;
          if (bytes > LONGEST_ANSWER_BYTES) giveUp("the answer is long");
        },
        onResponseEnd: () => end(),
        onResponseError: (_controller, error) => end(error),
      },
    );
  });
}
