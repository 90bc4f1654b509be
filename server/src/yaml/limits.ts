/** How deep maps and lists may nest, through aliases too. Whatever walks a value may then recurse freely. */
export const maxDepth = 200;

/** How many scalars, marks, indents and line breaks one file may have. */
export const maxTokens = 500_000;

/** How many values the aliases of one file may add to it. */
export const maxAliasValues = 50_000;

/** How many characters of text they may add. */
export const maxAliasCharacters = 20_000_000;

/** What the aliases of a file's documents have added so far. */
export interface Aliased {
  values: number;
  characters: number;
}

/** Thrown to abandon a document that passes a limit. */
export class TooComplex extends Error {
  constructor(
    message: string,
    readonly offset: number,
  ) {
    super(message);
  }
}

export function tooDeep(offset: number): TooComplex {
  return new TooComplex(`This document is nested more than ${maxDepth} levels deep.`, offset);
}
