/** Of one text. A cluster stores no resource so long. */
export const maxCharacters = 2_000_000;

/** How many names, literals and marks one text may have. */
export const maxTokens = 100_000;

/** Each label, bracket and operator around a value is a level. */
export const maxNesting = 400;

/**
 * How many operators, selectors, indexes and calls may be chained. With the nesting it bounds the height of the
 * tree, so that any code may walk it by recursion. The engine still judges a longer chain.
 */
export const maxLinks = 1000;
