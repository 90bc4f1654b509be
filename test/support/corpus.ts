import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { parseJson } from "../../server/src/base/json";
import { suiteNeeding } from "./skip";

/** Real KubeVela files and KubeVela's own results for them. They lie beside the checkout, not in it. */
const corpus = path.resolve(__dirname, "../../../shared/corpus");

export const corpusMissing = existsSync(corpus) ? undefined : "the corpus in ../shared/corpus";

export function corpusSuite(title: string, body: (this: Mocha.Suite) => void) {
  suiteNeeding(title, corpusMissing, body);
}

export function corpusPath(...parts: string[]) {
  return path.join(corpus, ...parts);
}

/** The absolute paths of all files below a folder of the corpus. */
export function corpusFiles(folder = ".") {
  return readdirSync(corpusPath(folder), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => path.join(entry.parentPath, entry.name))
    .sort();
}

/** The rows of `expected/<name>.jsonl`. */
export function corpusRows(name: string) {
  const lines = readFileSync(corpusPath("expected", `${name}.jsonl`), "utf8")
    .trim()
    .split("\n");
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- each file has its own row shape
  return lines.map((line) => parseJson(line) as any);
}
