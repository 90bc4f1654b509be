import type { Edit } from "../base/problem";
import type { Span } from "../base/span";
import type { Unit } from "../vela/analysis/unit";

/**
 * The edit of the file that makes this edit to a unit's code, which may be indented in a block or escaped in
 * quotes. There is none where the file's spelling cannot be told, as for a line break in a plain scalar.
 */
export function editInFile({ code, environment }: Unit, span: Span, text: string): Edit | undefined {
  const file = environment.file(code.uri)?.source.text;
  if (file === undefined) return undefined;
  const located = code.locate(span).span;
  const lineBreak = file.includes("\r\n") ? "\r\n" : "\n";
  const codeLine = code.text.lastIndexOf("\n", span.start - 1) + 1;
  const lineInFile = code.toFile(span.start === 0 ? 0 : codeLine);
  const margin = file.slice(file.lastIndexOf("\n", lineInFile - 1) + 1, lineInFile);
  if (margin.trim() === "") return { span: located, text: text.replaceAll("\n", lineBreak + margin) };

  const opening = file.slice(file.lastIndexOf("\n", code.toFile(0) - 1) + 1, code.toFile(0));
  if (/: +"$/.test(opening)) return { span: located, text: JSON.stringify(text).slice(1, -1) };
  if (/: +'$/.test(opening))
    return text.includes("\n") ? undefined : { span: located, text: text.replaceAll("'", "''") };
  const isScalar = /: +#*"?$/.test(opening) && environment.file(code.uri)?.language === "yaml";
  const isOneLine = isScalar || /#"$/.test(opening);
  return isOneLine && text.includes("\n")
    ? undefined
    : { span: located, text: text.replaceAll("\n", lineBreak) };
}
