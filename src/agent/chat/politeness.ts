const POLITE_START =
  /^(?:(?:hey|hi|hello|ok|okay|actually|oops|sorry|also|just|please|pls|kindly|let['’]s|(?:can|could|would|will) (?:you|we)|i(?: want|['’]d like| would like| need) (?:you )?to|peux-tu|pouvez-vous|stp|svp)[\s,]+|请|帮我|麻烦)+/i;
const POLITE_END =
  /(?:[\s,]+(?:please|pls|thanks|thx|thank you|merci|stp|svp|s'il (?:te|vous) pla[iî]t)|[，,]谢谢|吧)$/i;

export function withoutPoliteness(text: string): string {
  return text.trim().replace(POLITE_START, "");
}

/** Without politeness, end punctuation and typographic quotes. */
export function bareWords(text: string): string {
  const trimmed = (words: string): string => words.replace(/(?<![\s.!?。！？])[\s.!?。！？]+$/, "");
  const plain = text.replace(/[‘’]/g, "'").replace(/[“”]/g, '"').replace(/\s+/g, " ").trim();
  return trimmed(trimmed(withoutPoliteness(plain)).replace(POLITE_END, ""));
}
