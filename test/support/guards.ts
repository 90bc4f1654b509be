/** Edits of a definition that take away one guard of an optional parameter. */
import { parseCue } from "../../server/src/cue/syntax/parser";
import { walk } from "../../server/src/cue/syntax/tree";
import { referencesIn } from "../../server/src/vela/analysis/references";

/** `a["b"]` and `a.b` read the same. */
const plain = (text: string) => text.replace(/\["(\w+)"\]/g, ".$1");

/** Each `if x.y != _|_` whose body reads `x.y`, where the file declares a `y?`, with the text that lacks it. */
export function unguarded(text: string) {
  const syntax = parseCue(text);
  const textOf = ({ start, end }) => text.slice(start, end);
  const edits: { field: string; line: number; text: string }[] = [];
  walk(syntax, (node) => {
    if (node.kind !== "comprehension" || node.clauses.length > 1) return;
    const { clauses, body } = node;
    const read = /^if ([\w.]+) != _\|_$/.exec(plain(textOf(clauses[0])))?.[1];
    const field = read?.split(".").at(-1);
    if (!read?.includes(".") || read.startsWith("context") || !text.includes(`${field}?:`)) return;
    const isRead = referencesIn({ syntax }).some(
      (each) => each.start > body.start && each.end < body.end && plain(textOf(each)) === read,
    );
    const line = text.slice(0, node.start).split("\n").length;
    const bare = text.slice(0, node.start) + textOf(body.inside) + text.slice(node.end);
    if (isRead) edits.push({ field: field!, line, text: bare });
  });
  return edits;
}
