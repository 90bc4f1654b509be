/** The call itself is wrong. */
export class UsageError extends Error {}
