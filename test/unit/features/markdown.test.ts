import assert from "node:assert/strict";
import { codeBlock, prose } from "../../../server/src/features/markdown";

suite("Markdown", () => {
  test("prose joins wrapped lines, and keeps paragraphs and bullets", () =>
    assert.equal(prose("a\nb\n\nc\n * d\n   e"), "a b\n\nc\n\n- d e"));
  test("prose has no images, HTML or links that hide their address", () =>
    assert.equal(
      prose("![a](https://example.com/b) <i>`c_d`"),
      "!\\[a\\](<https://example.com/b>\\) \\<i\\>`c_d`",
    ));
  test("no text ends a code block", () => assert.equal(codeBlock("```"), "````cue\n```\n````"));
});
