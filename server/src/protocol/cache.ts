/** The folder for the definitions of charts and clusters, inside the user's cache. The number is its format. */
export const definitionCacheName = "vela-ls/definitions-1";
