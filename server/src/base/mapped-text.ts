import { type Edit, lineBreakOf } from "./edit";
import type { Location, Span } from "./span";

/** How new text must be written in a string literal or a YAML scalar to mean itself, if it can be. */
export type Spelling = (text: string) => string | undefined;

/** A run of characters that stands unchanged at `start` in a text and at `fileStart` in its file. */
interface Run {
  readonly start: number;
  readonly fileStart: number;
  readonly length: number;
}

/**
 * A piece of text that knows where in a file each of its characters came from: a template cut out of a
 * CUE file, the content of a YAML block scalar, an unquoted status string. Pieces of pieces map all the way.
 */
export class MappedText {
  private constructor(
    /** The same object for all pieces of one text of a file. */
    readonly version: { readonly uri: string },
    readonly text: string,
    private readonly runs: readonly Run[],
    private readonly lineBreak: string,
    /** Those of the literals around this text, innermost first. */
    private readonly spellings: readonly Spelling[],
  ) {}

  static ofFile(uri: string, text: string): MappedText {
    return new MappedText(
      { uri },
      text,
      [{ start: 0, fileStart: 0, length: text.length }],
      lineBreakOf(text),
      [],
    );
  }

  get uri(): string {
    return this.version.uri;
  }

  /**
   * A new text made of spans of this one, and of strings that stand nowhere in it, such as the value of an
   * escape. Those map to the end of the span before them; an empty span anchors them elsewhere.
   * `spelling` is for the value of a literal.
   */
  assemble(parts: Iterable<Span | string>, spelling?: Spelling): MappedText {
    let text = "";
    const runs: Run[] = [];
    for (const part of parts) {
      if (typeof part === "string") {
        text += part;
        continue;
      }
      for (const run of this.runsWithin(part)) runs.push({ ...run, start: run.start + text.length });
      text += this.text.slice(part.start, part.end);
    }
    return new MappedText(
      this.version,
      text,
      runs,
      this.lineBreak,
      spelling ? [spelling, ...this.spellings] : this.spellings,
    );
  }

  slice(span: Span): MappedText {
    return this.assemble([span]);
  }

  toFile(offset: number): number {
    return offsetInFile(this.runs[this.runIndexAt(offset)], offset);
  }

  /** The offset in this text of a position in the file, if this text covers it. */
  fromFile(fileOffset: number): number | undefined {
    const run =
      this.runs.find((each) => each.fileStart <= fileOffset && fileOffset < each.fileStart + each.length) ??
      this.runs.find((each) => fileOffset === each.fileStart + each.length);
    return run && run.start + fileOffset - run.fileStart;
  }

  locate(span: Span): Location {
    const start = this.toFile(span.start);
    // An end belongs to the character before it, or it would jump over the next line's indentation.
    const end =
      span.end > span.start ? offsetInFile(this.runs[this.runIndexAt(span.end - 1)], span.end) : start;
    return { uri: this.uri, span: { start, end: Math.max(start, end) } };
  }

  /** Whether it is the value of a literal, not a piece cut from the file. */
  get isQuoted(): boolean {
    return this.spellings.length > 0;
  }

  /** `text` as the file must have it: indented in a block, escaped in quotes. A folded line cannot have all. */
  spell(text: string): string | undefined {
    const spelt = this.spellings.reduce<string | undefined>(
      (inner, spelling) => inner && spelling(inner),
      text,
    );
    return spelt?.replace(/\r?\n/g, this.lineBreak);
  }

  /** The edit of the file that makes this edit here. */
  editInFile({ span, text }: Edit): Edit | undefined {
    const { start, end } = this.locate(span).span;
    // An escape or a line break at the end has no run of its own, and reaches to where the next begins.
    const endsUnmapped = this.isQuoted && span.end > span.start && this.toFile(span.end - 1) === end;
    const spelt = this.spell(text);
    return spelt === undefined
      ? undefined
      : { span: { start, end: endsUnmapped ? this.toFile(span.end) : end }, text: spelt };
  }

  /** The runs that cover `span`, counted from its start. There is always one, which may be empty. */
  private runsWithin(span: Span): Run[] {
    const within: Run[] = [];
    for (let index = this.runIndexAt(span.start); index < this.runs.length; index++) {
      const run = this.runs[index];
      if (run === undefined || run.start >= span.end) break;
      const start = Math.max(run.start, span.start);
      const length = Math.max(0, Math.min(run.start + run.length, span.end) - start);
      within.push({ start: start - span.start, fileStart: offsetInFile(run, start), length });
    }
    return within.length > 0 ? within : [{ start: 0, fileStart: this.toFile(span.start), length: 0 }];
  }

  /** The last run that starts at or before `offset`, else the first. */
  private runIndexAt(offset: number): number {
    let low = 0;
    let high = this.runs.length - 1;
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if ((this.runs[middle]?.start ?? 0) <= offset) low = middle;
      else high = middle - 1;
    }
    return low;
  }
}

function offsetInFile(run: Run | undefined, offset: number): number {
  return run ? run.fileStart + Math.min(Math.max(offset - run.start, 0), run.length) : 0;
}
