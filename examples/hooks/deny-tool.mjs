// Refuses to fetch a page over plain HTTP. The model is told the reason, and can pass it on.

/** @type {import("reprise-bot").HookHandlers} */
export default {
  "tool.before"({ tool, arguments: input }) {
    if (tool === "fetch_url" && !/^https:/i.test(input.url)) return { refuse: "Only https pages may be fetched" };
  },
};
