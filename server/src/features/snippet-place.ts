/** Which snippets suit a place. A field is written there, and the readers tell what has become of it. */
import { labelName } from "../cue/syntax/tree";
import type { SnippetPlace } from "../protocol";
import { attributeOf } from "../vela/analysis/attributes";
import { type Cursor, cursorAt } from "../vela/analysis/unit";
import type { Environment } from "../vela/environment";
import type { Definition, VelaFile } from "../vela/model";
import { readVelaFile } from "../vela/read";
import { hasStatus } from "./status";

const probe = "fieldOfSnippet";

/** `offset` is the start of the word that is being typed, if there is one. */
export function snippetPlace(
  file: VelaFile,
  offset: number,
  environment: Environment,
): SnippetPlace | undefined {
  if (file.problems.some(({ code }) => code === "too-complex")) return undefined;
  const { uri, text } = file.source;
  const probed = `${text.slice(0, offset)}${probe}: ""${text.slice(offset).replace(/^[\w-]+/, "")}`;
  const copy = readVelaFile(uri, probed, file.language);
  const owner = copy.definitions.find(isInStatus);
  if (owner) return owner.kind === "trait" ? "traitStatus" : "status";
  const cursor = cursorAt(copy, offset + 1, environment);
  return cursor && isAmongParameters(cursor) ? "parameter" : undefined;
}

/** KubeVela reads no status block of a Terraform component. */
function isInStatus(definition: Definition): boolean {
  return (
    hasStatus(definition) &&
    attributeOf(definition, "status", probe) !== undefined &&
    attributeOf(definition, "schematic", "terraform") === undefined
  );
}

/** In `parameter`, or in a type such as `#Probe`, which parameters may use. */
function isAmongParameters({ unit, path }: Cursor): boolean {
  const labels = path.flatMap((node) => (node.kind === "field" ? [labelName(node.label) ?? ""] : []));
  const struct = path.findLast((node) => node.kind === "struct");
  // After `name:` without braces there is no room for the line of a comment.
  if (labels.at(-1) !== probe || struct?.inside === undefined || unit.isStatus) return false;
  return (
    labels[0] === "parameter" || (unit.role !== "plain" && labels.some((label) => label.startsWith("#")))
  );
}
