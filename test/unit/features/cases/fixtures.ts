import { readFileSync } from "node:fs";
import path from "node:path";

const read = (name: string) => readFileSync(path.join(__dirname, "../../../..", name), "utf8");

export const definitions = {
  "web.cue": read("examples/definitions/web.cue"),
  "settings.cue": read("examples/definitions/settings.cue"),
  "shelf.cue": read("test/cli/cases-version-1/definitions/shelf.cue"),
  "borrow.cue": read("test/cli/cases-version-1/definitions/borrow.cue"),
  "paint.yaml": read("test/cli/cases-version-1/definitions/paint.yaml"),
};

export function withFile(text: string) {
  return { ...definitions, "a.cases.yaml": text };
}

/** `lines` are the rest of a case named `a`, indented by four. */
export function withCase(definition: string, lines: string) {
  return withFile(`version: 1\ndefinition: ${definition}\ncases:\n  - name: a${lines}\n`);
}
