import { expect, test } from "vitest";
import { editableText, withText } from "../../src/approvals/edits.ts";
import { code, text } from "../../src/core/message.ts";

const mail = (...blocks) => ({
  kind: "external",
  transport: "mail",
  to: "mailto:a@example.com",
  payload: { subject: "Hi", body: "old" },
  shown: { blocks },
  editableField: "body",
});

test("an edit changes what is sent and what is shown together", () => {
  expect(withText(mail(text("Subject: Hi"), code("old")), "new")).toMatchObject({
    payload: { subject: "Hi", body: "new" },
    shown: { blocks: [text("Subject: Hi"), code("new")] },
  });
});

test("text that cannot be found on the card cannot be edited", () => {
  expect(editableText(mail(code("old")))).toBe("old");
  expect(editableText(mail(text("old")))).toBeUndefined();
});
