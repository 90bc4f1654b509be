/** The comments of a file, in every language that it holds. What looks like one in a string is none. */
import type { MappedText } from "../base/mapped-text";
import type { Span } from "../base/span";
import { unitsOf } from "../vela/analysis/unit";
import { writtenModuleOf } from "../vela/definition/schema";
import type { Environment } from "../vela/environment";
import type { VelaFile } from "../vela/model";
import { hclLineComments } from "../vela/terraform/parse";
import { readComments } from "../yaml/read";

export interface Comment {
  readonly code: MappedText;
  /** In the code, whose lines need not be the file's. */
  readonly span: Span;
}

/** In the order of the file. */
export function commentsOf(file: VelaFile, environment: Environment): Comment[] {
  const { source, language, definitions } = file;
  const within = (code: MappedText, spans: readonly Span[]): Comment[] =>
    spans.map((span) => ({ code, span }));
  const comments = [
    ...unitsOf(file, environment).flatMap(({ code, syntax }) => within(code, syntax.comments)),
    ...definitions
      .flatMap((each) => writtenModuleOf(each) ?? [])
      .flatMap((hcl) => within(hcl, hclLineComments(hcl.text))),
    ...(language === "yaml" ? within(source, readComments(source)) : []),
  ];
  // A definition's metadata overlaps its template.
  const byStart = new Map(comments.map((each) => [each.code.toFile(each.span.start), each]));
  return [...byStart].sort(([a], [b]) => a - b).map(([, comment]) => comment);
}
