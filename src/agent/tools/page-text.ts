import { parseHTML } from "linkedom";

/** A page as its reader sees it, with the address after each link. */
export function pageText(html: string, base: string): string {
  const { document } = parseHTML(/<body[\s>]/i.test(html) ? html : `<html><body>${html}</body></html>`);
  for (const element of document.querySelectorAll("script, style, template, svg, nav, [hidden]")) element.remove();
  for (const link of document.querySelectorAll("a[href]:not([href^='#'])")) {
    const url = URL.parse(link.getAttribute("href") ?? "", base);
    if (url?.protocol.startsWith("http")) link.after(` (${url.href})`);
  }
  for (const element of document.querySelectorAll("title, p, div, br, li, tr, td, h1, h2, h3, h4")) element.after("\n");
  return (document.documentElement.textContent ?? "")
    .replace(/[^\S\n]+/g, " ")
    .replace(/ ?\n\s*/g, "\n")
    .trim();
}
