import assert from "node:assert/strict";
import { MappedText } from "../../../server/src/base/mapped-text";
import type { Location } from "../../../server/src/base/span";
import { readYaml } from "../../../server/src/yaml/read";

export function read(text: string) {
  return readYaml(MappedText.ofFile("file:///a.yaml", text));
}

/** The root of a single document that has no problem. */
export function rootOf(text: string) {
  const [document, ...others] = read(text);
  assert.deepEqual(others, []);
  assert.deepEqual(document.problems, []);
  assert.ok(document.root);
  return document.root;
}

export function textAt(text: string, { span }: Location) {
  return text.slice(span.start, span.end);
}

/** Each problem as `code line:text`. */
export function problemsOf(text: string) {
  return read(text)
    .flatMap(({ problems }) => problems)
    .map(({ code, location }) => {
      const line = text.slice(0, location.span.start).split("\n").length;
      return `${code} ${line}:${textAt(text, location)}`;
    });
}
