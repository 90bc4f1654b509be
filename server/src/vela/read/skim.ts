/**
 * Reads a definition's CUE form no further than it is asked. Of a saved file mostly the name alone is wanted,
 * and after a keystroke the template, which has a tree of its own.
 */
import type { MappedText } from "../../base/mapped-text";
import { maxCharacters } from "../../cue/syntax/limits";
import { parseCue } from "../../cue/syntax/parser";
import { analysisOf } from "../analysis/analysis";
import type { CueForm, Definition, VelaFile } from "../model";
import { readCueFile, readHeading, readStatus, readTemplate, templateFields, templateOf } from "./cue-form";

type Pieces = Pick<Definition, "template" | "status">;

/** If what precedes the template is a sound definition, the rest waits, and no mistake there can hide it. */
export function skimCueFile(source: MappedText): VelaFile {
  const end = source.text.length <= maxCharacters ? source.text.search(/^template:/m) : -1;
  const syntax = parseCue(source.text.slice(0, Math.max(end, 0)));
  const heading = syntax.errors.length === 0 ? readHeading(source, syntax) : undefined;
  if (heading === undefined) return readCueFile(source);

  let parsed: CueForm | undefined;
  const whole = (): CueForm => (parsed ??= wholeForm(heading.form));
  const readPieces = (): Pieces => {
    const likely = parsed ? undefined : likelyTemplate(heading.form);
    // Sound code has matching braces, so the guess was right.
    if (likely && analysisOf(source).treeOf(likely).errors.length === 0)
      return { template: likely, status: readStatus(heading.form) };
    const template = readTemplate(whole());
    // Of two that are alike, the one that has its tree stays.
    return { template: template?.text === likely?.text ? likely : template, status: readStatus(whole()) };
  };
  let pieces: Pieces | undefined;
  const definition: Definition = {
    ...heading,
    get template() {
      return (pieces ??= readPieces()).template;
    },
    get status() {
      return (pieces ??= readPieces()).status;
    },
    form: {
      language: "cue",
      source,
      get syntax() {
        return whole().syntax;
      },
      get metadata() {
        return whole().metadata;
      },
    },
  };
  return {
    source,
    language: "cue",
    definitions: [definition],
    applications: [],
    referables: [],
    problems: [],
  };
}

/** In a broken file the parser may lose the metadata, which the head still has. */
function wholeForm(head: CueForm): CueForm {
  const syntax = parseCue(head.source.text);
  return readHeading(head.source, syntax)?.form ?? { ...head, syntax };
}

/** The template, supposing that it is the only one and that the file ends with it. */
function likelyTemplate(head: CueForm): MappedText | undefined {
  const { source, syntax } = head;
  const opening = "template: {";
  const text = source.text.trimEnd();
  if (!text.startsWith(opening, syntax.end) || !text.endsWith("\n}") || templateFields(syntax).length > 0)
    return undefined;
  return templateOf(head, [{ start: syntax.end + opening.length, end: text.length - 1 }]);
}
