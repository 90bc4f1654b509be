import { diffArrays } from "diff";
import type { MappedText } from "../../base/mapped-text";
import type { Location, Span } from "../../base/span";
import type { Node, SourceFile } from "../syntax/ast";
import { parseCue } from "../syntax/parser";
import { pathTo } from "../syntax/tree";

/**
 * CUE text on its way to the engine, able to trace the engine's byte offsets to the user's file.
 * The text may have been formatted or rewritten since; the way back is worked out only if an error needs it.
 */
export class Code {
  private tree?: SourceFile;
  private mapped?: MappedText;

  private constructor(
    readonly text: string,
    private readonly map: () => MappedText,
  ) {}

  static of(source: MappedText): Code {
    return new Code(source.text, () => source);
  }

  rewritten(text: string | undefined): Code {
    return text === undefined || text === this.text ? this : new Code(text, () => align(this.source, text));
  }

  get syntax(): SourceFile {
    return (this.tree ??= parseCue(this.text));
  }

  get source(): MappedText {
    return (this.mapped ??= this.map());
  }

  /** False for what was appended to the text before compiling it. */
  contains(byteOffset: number): boolean {
    return byteOffset <= Buffer.byteLength(this.text);
  }

  isAt(byteOffset: number, text: string): boolean {
    return this.text.startsWith(text, offsetOfByte(this.text, byteOffset));
  }

  /** The nodes that hold a position, outermost first. */
  nodesAt(byteOffset: number): Node[] {
    const offset = offsetOfByte(this.text, byteOffset);
    return pathTo(this.syntax, offset + 1).filter((node) => node.start <= offset);
  }

  /** The engine gives only where a fault starts, so this underlines the word or small node that starts there. */
  locate(byteOffset: number): Location {
    const start = offsetOfByte(this.text, byteOffset);
    const line = /^[^\r\n]*/.exec(this.text.slice(start))?.[0] ?? "";
    const node = this.nodesAt(byteOffset).findLast((each) => each.start === start && each.end > start);
    const fits = node !== undefined && node.end <= start + line.length;
    return this.source.locate({
      start,
      end: fits ? node.end : start + (/^[\w$#]+|^./.exec(line)?.[0].length ?? 0),
    });
  }
}

export function offsetOfByte(text: string, byteOffset: number): number {
  return Buffer.from(text).subarray(0, byteOffset).toString().length;
}

export function byteOffsetOf(text: string, offset: number): number {
  return Buffer.byteLength(text.slice(0, offset));
}

/** Maps `text` onto `source` by the words that they share. Formatters change only what lies between. */
function align(source: MappedText, text: string): MappedText {
  const before = wordsOf(source.text);
  const after = wordsOf(text);
  const changes = diffArrays(
    before.map((match) => match[0]),
    after.map((match) => match[0]),
    { maxEditLength: 5000 },
  );
  const parts: (Span | string)[] = [{ start: 0, end: 0 }];
  let written = 0;
  let beforeIndex = 0;
  let afterIndex = 0;
  for (const { added, removed, count } of changes ?? []) {
    for (let index = 0; !added && !removed && index < count; index++) {
      const old = before[beforeIndex + index];
      const now = after[afterIndex + index];
      if (old === undefined || now === undefined) break;
      parts.push(text.slice(written, now.index), { start: old.index, end: old.index + old[0].length });
      written = now.index + now[0].length;
    }
    if (!added) beforeIndex += count;
    if (!removed) afterIndex += count;
  }
  return source.assemble([...parts, text.slice(written)]);
}

function wordsOf(text: string): RegExpExecArray[] {
  return [...text.matchAll(/[\w$#]+|\S/gu)];
}
