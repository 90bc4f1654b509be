/** Renames every declaration and use of a name, or says why that would change the meaning. */
import type { Edit } from "../base/edit";
import { encloses, type Location, type Span } from "../base/span";
import { isPlainName } from "../cue/names";
import type { Environment } from "../vela/environment";
import type { VelaFile } from "../vela/model";
import { captures, whyTaken, whyUnfit } from "./navigation/conflicts";
import { entryNameAt, entryNameEdits, whyKept } from "./navigation/entry-names";
import { whyFixed } from "./navigation/fixed-names";
import { inOrder, placeOf } from "./navigation/locations";
import { type Occurrence, occurrenceAt } from "./navigation/occurrences";
import { possibleUsesOfOutput } from "./navigation/output-keys";
import { propertyEdits } from "./navigation/property-edits";
import { type CodeSymbol, symbolOf } from "./navigation/symbol";
import { declarationsAt, definitionsAt } from "./navigation/users";
import { mentionsAt } from "./parameters/mentions";
import { siteTypedAt, spotsAt } from "./parameters/spot";

export interface Refusal {
  readonly refusal: string;
}

export type FileEdit = Location & Edit;

export interface Renaming {
  readonly edits: FileEdit[];
  /** What the user may still have to change. */
  readonly notice?: string;
}

/** The name at the offset, if there is one. */
export function prepareRename(
  file: VelaFile,
  offset: number,
  environment: Environment,
): { span: Span; name: string } | Refusal | undefined {
  const entry = entryNameAt(file, offset, environment);
  if (entry) {
    const refusal = whyKept(entry);
    return refusal ? { refusal } : { span: entry.start.location.span, name: entry.name };
  }
  const ofType = typeRefusal(file, offset, environment);
  if (ofType) return ofType;
  const start = occurrenceAt(file, offset, environment);
  if (!start) return prepareProperty(file, offset, environment);
  const refusal = whyFixed(symbolOf(start));
  if (refusal) return { refusal };
  const { unit, node, text } = start;
  const isQuoted = /^"[^"]+"$/.test(unit.textOf(node)) && offset > unit.code.toFile(node.start);
  const inside = unit.locate({ start: node.start + 1, end: node.end - 1 }).span;
  return { span: isQuoted && offset <= inside.end ? inside : unit.locate(node).span, name: text };
}

function prepareProperty(
  file: VelaFile,
  offset: number,
  environment: Environment,
): { span: Span; name: string } | Refusal | undefined {
  const [mention] = mentionsAt(file, offset, environment);
  if (!mention) return undefined;
  const { name } = mention.member;
  const [declaration] = declarationsAt(file, offset, environment);
  const refusal = declaration
    ? whyFixed(symbolOf(declaration))
    : `${name} is no field that a definition's CUE declares by name.`;
  return refusal ? { refusal } : { span: mention.location.span, name };
}

export function rename(
  file: VelaFile,
  offset: number,
  environment: Environment,
  wanted: string,
): Renaming | Refusal | undefined {
  const entry = entryNameAt(file, offset, environment);
  if (entry) {
    const textIn = (uri: string): string =>
      [file, ...environment.files()].find(({ source }) => source.uri === uri)?.source.text ?? "";
    return entryNameEdits(entry, wanted.trim(), textIn);
  }
  const ofType = typeRefusal(file, offset, environment);
  const start = occurrenceAt(file, offset, environment) ?? declarationsAt(file, offset, environment)[0];
  if (ofType || !start) return ofType;
  const symbol = symbolOf(start);
  // Someone who knows that the name needs quotes may well type them.
  const newName = wanted.trim().replace(/^"(.*)"$/, "$1");
  if (newName === symbol.name) return { edits: [] };
  const refusal = whyFixed(symbol) ?? whyUnfit(symbol, newName) ?? whyTaken(symbol, newName);
  if (refusal) return { refusal };
  const inCode = editsFor(symbol, newName);
  if ("refusal" in inCode) return inCode;
  const inUsers = propertyEdits(symbol, newName, environment);
  if ("refusal" in inUsers) return inUsers;
  const edits = inOrder([...inCode.edits, ...inUsers.edits]);
  return { edits, notice: noticeOn(symbol, edits, environment) };
}

const maxPlaces = 10;

function noticeOn(
  symbol: CodeSymbol,
  edits: readonly FileEdit[],
  environment: Environment,
): string | undefined {
  const left = inOrder(possibleUsesOfOutput(symbol, environment)).filter(
    ({ uri, span }) => !edits.some((edit) => edit.uri === uri && encloses(span, edit.span)),
  );
  if (left.length === 0) return undefined;
  const places = [...new Set(left.map((each) => placeOf(each, environment)))];
  const more = places.length > maxPlaces ? `, and ${places.length - maxPlaces} more` : "";
  const listed = places.slice(0, maxPlaces).join(", ") + more;
  return `These places name an output ${symbol.name} too, and were not changed: ${listed}.`;
}

/** For a `type`, and for a definition's own name. */
function typeRefusal(file: VelaFile, offset: number, environment: Environment): Refusal | undefined {
  const [definition] = definitionsAt(file, offset, environment);
  if (definition === undefined || environment.isBorrowed(definition.location.uri)) {
    const refusal =
      "This type names no definition of the workspace. To use another type, write its name here.";
    return spotsAt(file, offset, environment).some(siteTypedAt) ? { refusal } : undefined;
  }
  const place = placeOf(definition.location, environment);
  return {
    refusal:
      `Clusters know the definition by the name ${definition.name}, so another name makes a new definition. ` +
      `To do that, change the name in ${place}, and each type that Find References lists.`,
  };
}

function editsFor({ name, occurrences }: CodeSymbol, newName: string): { edits: FileEdit[] } | Refusal {
  const edits: FileEdit[] = [];
  for (const unit of new Set(occurrences.map((each) => each.unit))) {
    const inCode = occurrences.filter((each) => each.unit === unit).map((each) => respell(each, newName));
    if (captures(unit, inCode))
      return {
        refusal: `With ${name} as ${newName}, one of the two names would hide the other where it is used.`,
      };
    for (const { span, text } of inCode) {
      const edit = unit.code.editInFile({ span, text });
      if (!edit) return { refusal: `${newName} cannot be written in the string that holds this code.` };
      edits.push({ uri: unit.code.uri, ...edit });
    }
  }
  return { edits };
}

/** Quotes stay where they are, since a label without them would come into scope. */
function respell({ node, parent, role }: Occurrence, name: string): Edit {
  const quoted = JSON.stringify(name);
  if (role === "import" && node.kind === "string")
    return { span: { start: node.start, end: node.start }, text: `${name} ` };
  if (node.kind === "identifier" && isPlainName(name)) return { span: node, text: name };
  if (node.kind === "identifier" && parent.kind === "selector")
    return { span: { start: parent.target.end, end: node.end }, text: `[${quoted}]` };
  return { span: node, text: quoted };
}
