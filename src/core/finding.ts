/** One result of a health check, as `doctor` and the dashboard show it. */
export interface Finding {
  subject: string;
  level: "ok" | "warning" | "problem";
  text: string;
  fix?: string;
}
