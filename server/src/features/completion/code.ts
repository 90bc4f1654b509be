import { type Span, touches } from "../../base/span";
import { dataMembersOf } from "../../cue/shapes/members";
import type { Index, Selector } from "../../cue/syntax/ast";
import type { Completion } from "../completion";
import type { Cursor } from "../../vela/analysis/unit";
import { documentMember, summaryOf } from "../parameters/documentation";

/** How to write a field's name at the cursor. The span counts in the code. */
type Writer = (name: string) => Pick<Completion, "span" | "text" | "filterText">;

/** The fields of what stands before a dot or an opening bracket. */
export function completeInCode(cursor: Cursor, fileText: string): Completion[] {
  const {
    unit: { code, shapes },
    path,
  } = cursor;
  const access = path.findLast((node) => node.kind === "selector" || node.kind === "index");
  if (!access || cursor.offset <= access.target.end) return [];
  const write = access.kind === "selector" ? afterDot(access, cursor) : inBrackets(access, cursor);
  if (!write) return [];

  const escape = escaperAt(cursor, fileText);
  return dataMembersOf(shapes.of(access.target)).map((member) => {
    const { span, text, filterText } = write(member.name);
    return {
      label: member.name,
      kind: "field",
      detail: summaryOf(member),
      documentation: documentMember(member),
      span: code.locate(span).span,
      text: escape(text),
      filterText: filterText && escape(filterText),
    };
  });
}

function afterDot({ target, member }: Selector, { unit: { code }, offset }: Cursor): Writer | undefined {
  if (member.kind === "string" && touches(member, offset)) return quoted(member);
  // A name on the next line continues the selector for CUE, but not for someone who has just typed the dot.
  const span = touches(member, offset) ? member : { start: offset, end: offset };
  const dot = code.text.slice(target.end, span.start);
  if (dot.trim() !== ".") return undefined;
  return (name) =>
    /^[\p{L}$][\p{L}\p{Nd}_$]*$/u.test(name)
      ? { span, text: name }
      : {
          span: { start: target.end, end: span.end },
          text: `[${JSON.stringify(name)}]`,
          filterText: dot + name,
        };
}

function inBrackets({ index }: Index, { unit: { code }, offset }: Cursor): Writer | undefined {
  if (index.kind === "missing" && index.start === offset)
    return (name) => ({ span: index, text: JSON.stringify(name) });
  if (index.kind !== "string" || offset <= index.start || offset > index.end) return undefined;
  const isClosed = index.end > index.start + 1 && code.text[index.end - 1] === '"';
  if (isClosed && offset === index.end) return undefined;
  // A string without its closing quote runs to the end of the line, which is not ours to replace.
  return quoted({ start: index.start, end: isClosed ? index.end : offset });
}

function quoted(span: Span): Writer {
  return (name) => ({ span, text: JSON.stringify(name), filterText: JSON.stringify(name) });
}

/** Code that is itself written between plain double quotes, in CUE or in YAML, must escape its own. */
function escaperAt({ unit: { code } }: Cursor, fileText: string): (text: string) => string {
  const start = code.toFile(0);
  const isQuoted = /: +"$/.test(fileText.slice(fileText.lastIndexOf("\n", start) + 1, start));
  return (text) => (isQuoted ? JSON.stringify(text).slice(1, -1) : text);
}
