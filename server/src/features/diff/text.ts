/** Two versions of some objects, as two YAML streams that an editor can lay side by side. */
import { applyEdits } from "../../base/edit";
import { formatPath, type Json, type JsonPath, stringAt, stringsAt, valueAt } from "../../base/json";
import { MappedText } from "../../base/mapped-text";
import type { ClusterDiff } from "../../protocol";
import type { Resource } from "../../vela/model";
import { lineStart } from "../../yaml/lines";
import { locateKey } from "../../yaml/navigate";
import { readYaml } from "../../yaml/read";
import { writeYaml } from "../../yaml/write";
import { hideSecrets } from "../hide-secrets";
import { comment, documents } from "../text";

export interface Pair {
  /** Such as the cluster and namespace. */
  readonly place?: string;
  readonly before?: Resource;
  readonly after?: Resource;
  readonly immutable: readonly JsonPath[];
}

export interface Comparison {
  readonly pairs: readonly Pair[];
  readonly notes: readonly string[];
  readonly complete: boolean;
}

export function diffOf({ pairs, notes, complete }: Comparison): ClusterDiff {
  const { value: shown } = hideSecrets({
    before: pairs.map(({ before }) => before ?? null),
    after: pairs.map(({ after }) => after ?? null),
    notes: [...new Set(notes)],
  });
  const side = (name: "before" | "after"): string => {
    const parts = pairs.map((pair, index) => {
      const object = valueAt(shown, name, index) ?? null;
      const marks = name === "after" ? pair.immutable : [];
      return (
        comment(titleOf(pair)) + (object === null ? comment("It does not exist.") : marked(object, marks))
      );
    });
    return comment(...stringsAt(shown, "notes")) + documents(parts);
  };
  const immutable = pairs.flatMap((pair) =>
    pair.immutable.map((path) => `${titleOf(pair)}: ${formatPath(path)} is immutable.`),
  );
  return { before: side("before"), after: side("after"), immutable, complete };
}

function titleOf({ place, before, after = before }: Pair): string {
  return `${stringAt(after, "kind")} ${stringAt(after, "metadata", "name")}${place ? ` in ${place}` : ""}`;
}

/** Puts a comment above each field, or above what is left of its path. */
function marked(object: Json, paths: readonly JsonPath[]): string {
  const text = writeYaml(object, { sortKeys: true });
  const root = paths.length > 0 ? readYaml(MappedText.ofFile("", text))[0]?.root : undefined;
  if (root === undefined) return text;
  const edits = paths.map((path) => {
    const start = lineStart(text, locateKey(root, path).span.start);
    const margin = /^ */.exec(text.slice(start))?.[0] ?? "";
    return {
      span: { start, end: start },
      text: margin + comment(`IMMUTABLE: the cluster refuses a change to ${formatPath(path)}.`),
    };
  });
  return applyEdits(text, edits);
}
