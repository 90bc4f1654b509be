import { readFileSync } from "node:fs";
import fc from "fast-check";
import { uriOf } from "../../server/src/host/disk";
import { corpusFiles } from "./corpus";
import { mutationsOf } from "./cue-tree";

/** Larger files only make a run slower. */
const maxLength = 40_000;

/** A corpus file cut short or mutated, and places in it, one of them where the damage begins. */
export function damagedFiles(...folders: string[]) {
  const files = folders
    .flatMap((folder) => corpusFiles(folder))
    .filter((path) => /\.(cue|yaml)$/.test(path))
    .map((path) => ({ uri: uriOf(path), whole: readFileSync(path, "utf8") }))
    .filter(({ whole }) => whole.length <= maxLength);
  const damaged = fc.constantFrom(...files).chain(({ uri, whole }) => {
    const prefixes = fc.nat(whole.length).map((end) => whole.slice(0, end));
    const places = fc.array(fc.nat(whole.length), { minLength: 2, maxLength: 2 });
    return fc
      .tuple(fc.oneof(prefixes, mutationsOf(whole), mutationsOf(whole)), places)
      .map(([text, others]) => {
        let first = 0;
        while (first < text.length && text[first] === whole[first]) first++;
        return { uri, text, offsets: [first, ...others.map((offset) => offset % (text.length + 1))] };
      });
  });
  return fc.noBias(damaged);
}
