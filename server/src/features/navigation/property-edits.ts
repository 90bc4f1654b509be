/** Carries the new name of a field to the Applications, Policies and Workflows that set or read it. */
import type { Edit } from "../../base/edit";
import { formatPath, objectAt } from "../../base/json";
import { startTogether } from "../../base/span";
import { isPlainName, namesIn } from "../../cue/names";
import { parseCue } from "../../cue/syntax/parser";
import { pickedNode } from "../../vela/analysis/references";
import { joinKey, splitKey } from "../../vela/application/parameter-key";
import { type Environment, ownFiles } from "../../vela/environment";
import { requoted } from "../../yaml/write";
import { type Mention, mentionsNamed } from "../parameters/mentions";
import { sharerOf, spotsIn } from "../parameters/spot";
import type { Reading } from "../parameters/value-from";
import type { FileEdit, Refusal } from "../rename";
import { placeOf } from "./locations";
import { keyOf, labelsOf } from "./occurrences";
import type { CodeSymbol } from "./symbol";
import { mentionsOf } from "./users";

export function propertyEdits(
  symbol: CodeSymbol,
  newName: string,
  environment: Environment,
): { edits: FileEdit[] } | Refusal {
  const { name, origins } = symbol;
  const files = ownFiles(environment, () => true);
  const mentions = mentionsOf(symbol, files, environment);
  const isForeign = ({ member }: Mention): boolean =>
    labelsOf(member.declarations, name).some((label) => !origins.has(keyOf(label)));
  const foreign = mentions.length > 0 ? mentionsNamed(name, files, environment).filter(isForeign) : [];

  const edits: FileEdit[] = [];
  for (const { spot, location, reading } of mentions) {
    const { uri, span } = spot.location;
    const text = environment.file(uri)?.source.text ?? "";
    const place = placeOf(spot.location, environment);
    if (foreign.some((other) => startTogether(other.location, location)))
      return {
        refusal: `In ${place}, ${name} also ${reading ? "reads a field" : "sets a parameter"} of another definition, which would lose it.`,
      };
    const written = text.slice(span.start, span.end);
    const unsafe = { refusal: `In ${place}, ${name} is written in a form that cannot be changed safely.` };
    if (reading) {
      const harm = harmTo(reading, newName);
      if (harm) return { refusal: `In ${place}, ${harm}.` };
      const edit = readingEdit(reading, newName, written === name);
      if (!edit) return unsafe;
      edits.push({ uri, ...edit });
    } else if (!/^[^*&!|>]/.test(written)) return unsafe;
    else if (spot.isKey) {
      if (Object.hasOwn(objectAt(spot.document.node.value, ...spot.path.slice(0, -1)) ?? {}, newName))
        return { refusal: `In ${place}, ${newName} is already written beside ${name}.` };
      edits.push({ uri, span, text: requoted(newName, written) });
    } else if (typeof spot.node.value === "string") {
      // A recursive parameter can stand twice in one path.
      const indices = mentions
        .filter((other) => startTogether(other.spot.location, spot.location))
        .map(({ index }) => index);
      const path = splitKey(spot.node.value).map(({ step }, index) =>
        indices.includes(index) ? newName : step,
      );
      const key = joinKey(path);
      // Brackets that stood unquoted before are not in a flow collection.
      const mayStayPlain = /^[\w$].*\[/.test(written) && /^[\w$][\w$.[\]]*$/.test(key);
      edits.push({ uri, span, text: mayStayPlain ? key : requoted(key, written) });
    }
  }
  const spots = mentions.map(({ spot }) => spot);
  const sharer = sharerOf(spots, [...new Set(spots.map(({ document }) => document))].flatMap(spotsIn));
  if (sharer === undefined) return { edits };
  const place = placeOf(sharer.location, environment);
  return {
    refusal: `In ${place}, an anchor makes this text ${formatPath(sharer.path)} too, which would change.`,
  };
}

function harmTo({ code, node, holder, isDeployed }: Reading, name: string): string | undefined {
  if (holder.some(({ fields }) => fields?.has(name))) return `the valueFrom would find another field ${name}`;
  if (isDeployed && !isPlainName(name))
    return `a deploy step would fail on a key such as ${name}, which is no identifier`;
  // A bare name could hide, or be hidden by, a variable, an import or a builtin.
  const isUsed = namesIn(parseCue(code.text)).some(({ role, text }) => role !== "member" && text === name);
  return node.kind === "identifier" && isUsed ? `the valueFrom already uses the name ${name}` : undefined;
}

/** Quotes after a dot need no change of the YAML around them, as brackets might. */
function readingEdit({ code, node }: Reading, name: string, isWholeScalar: boolean): Edit | undefined {
  const span = pickedNode(node);
  if (span.kind === "identifier" && isPlainName(name))
    return code.editInFile({ span, text: isWholeScalar ? requoted(name, "") : name });
  return node.kind === "identifier" ? undefined : code.editInFile({ span, text: JSON.stringify(name) });
}
