const ADDRESS = /\b(?:[a-z][a-z\d+.-]{1,15}:\/\/|mailto:)[^\s<>"`\\，。、；：！？（）「」“”]+/giu;

/** Without the punctuation that follows it in a sentence. A bracket that it opened itself is its own. */
function trimmed(match: string): string {
  let depth = 0;
  let end = 0;
  for (; end < match.length && depth >= 0; end++) {
    if ("([".includes(match.charAt(end))) depth++;
    if (")]".includes(match.charAt(end))) depth--;
  }
  return match.slice(0, depth < 0 ? end - 1 : end).replace(/[.,;:!?*'’…]{1,20}$/, "");
}

/** The form in which two spellings of one address are equal. */
export function normalUrl(address: string): string {
  return URL.parse(address)?.href ?? address;
}

export function urlsIn(text: string): string[] {
  return [...text.matchAll(ADDRESS)].map(([match]) => normalUrl(trimmed(match)));
}

/** The text with each address replaced by what `replace` makes of it. */
export function replaceUrls(text: string, replace: (address: string) => string): string {
  return text.replace(ADDRESS, (match) => {
    const address = trimmed(match);
    return replace(address) + replaceUrls(match.slice(address.length), replace);
  });
}
