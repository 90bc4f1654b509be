import type { Edit } from "../base/edit";
import type { Span } from "../base/span";
import { cursorAt } from "../vela/analysis/unit";
import type { Environment } from "../vela/environment";
import type { VelaFile } from "../vela/model";
import { readVelaFile } from "../vela/read";
import { completeInApplication } from "./completion/application";
import { completeInCode } from "./completion/code";
import { withoutNeedless } from "./completion/finished-word";
import { completeHeader } from "./completion/header";
import { completeInSpec } from "./completion/spec";
import { type Slot, slotsAt } from "./completion/yaml-slot";
import type { Explanation } from "./explain/explanation";

export interface Completion {
  readonly label: string;
  readonly kind: Explanation["kind"] | "value" | "keyword";
  /** Plain text. */
  readonly detail?: string;
  /** Gives Markdown. Most editors ask only for the item that the user has come to. */
  readonly document?: () => string | undefined;
  /** What `text` replaces in the file. */
  readonly span: Span;
  readonly text: string;
  /** What the typed part of the span is matched against, where that is not the label. */
  readonly filterText?: string;
  /** `text` with tab stops, in LSP's syntax. In both, further lines have all their indentation. */
  readonly snippet?: string;
  /** There is something to choose from where the cursor ends up. */
  readonly leadsOn?: boolean;
  readonly isDeprecated?: boolean;
  /** A built-in type whose definition is not at hand. */
  readonly needsDownload?: boolean;
  /** It was picked from a longer list, so the next letter may bring others. */
  readonly isShortlisted?: boolean;
  /** Adds the import that `text` needs. It lies before the span. */
  readonly importEdit?: Edit;
}

/** All that may be written at an offset, best first. The editor filters by what has been typed. */
export function complete(file: VelaFile, offset: number, environment: Environment): Completion[] {
  const cursor = cursorAt(file, offset, environment);
  const inCode =
    (cursor && completeInCode(cursor)) ??
    (cursor || file.definitions.length > 0 ? completeInGap(file, offset, environment) : undefined);
  const all = inCode ?? (cursor || file.language === "cue" ? [] : completeInYaml(file, offset, environment));
  return withoutNeedless(all, file.source.text, offset);
}

/** For a space or a bracket that was just typed: a list opens only where YAML has something to choose from. */
export function completeUnasked(file: VelaFile, offset: number, environment: Environment): Completion[] {
  const isAtValue = /([:,-] |\[)$/.test(file.source.text.slice(Math.max(0, offset - 2), offset));
  if (!isAtValue || file.language === "cue" || cursorAt(file, offset, environment)) return [];
  const all = completeInYaml(file, offset, environment);
  // A default alone is no choice, and Enter after `key: ` may be meant to open a block.
  const isBlock = all.some(({ kind }) => kind === "field") && file.source.text[offset - 2] === ":";
  return isBlock || (all.length === 1 && all[0]?.detail === "default") ? [] : all;
}

/** A half-typed line can change the meaning of those around it, so a mended copy of the file is read. */
function completeInYaml(
  { source, suites, problems }: VelaFile,
  offset: number,
  environment: Environment,
): Completion[] {
  if (problems.some(({ code }) => code === "too-complex")) return [];
  if (!suites && !/core\.oam\.dev|kind"?: *["']?(Application|Policy|Workflow)\b/.test(source.text)) return [];
  return slotsAt(source.text, offset).flatMap((slot) => {
    const mended = readVelaFile(source.uri, slot.mended, "yaml");
    const found =
      (suites ? undefined : completeHeader(mended, slot)) ??
      completeInSpec(mended, slot) ??
      completeInApplication(mended, slot, environment);
    return found.map((completion) => withLead(completion, slot));
  });
}

function withLead(completion: Completion, { lead }: Slot): Completion {
  if (lead === "") return completion;
  const { label, text, snippet } = completion;
  return {
    ...completion,
    label: lead.trimStart() + label,
    filterText: label,
    text: lead + text,
    snippet: snippet && lead + snippet,
  };
}

const placeholder = "wordToComplete";

/**
 * A gap does not show what belongs in it: `a:` takes the next line for its value, and a blank line may be no
 * part of a block scalar. With a word in the gap, the parsers tell.
 */
function completeInGap(file: VelaFile, offset: number, environment: Environment): Completion[] | undefined {
  const { uri, text } = file.source;
  // Typing one of these asks for completions, but not for a list of all names.
  if (/[.+=/"]/.test(text.charAt(offset - 1))) return undefined;
  const filled = text.slice(0, offset) + placeholder + text.slice(offset);
  const cursor = cursorAt(readVelaFile(uri, filled, file.language), offset + 1, environment);
  return (cursor && completeInCode(cursor))
    ?.filter(({ span }) => span.start === offset && span.end === offset + placeholder.length)
    .map((completion) => ({ ...completion, span: { start: offset, end: offset } }));
}
