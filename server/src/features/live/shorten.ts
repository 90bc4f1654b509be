/** One line of at most `length` characters. */
export function shortened(text: string, length: number): string {
  const characters = [...text.slice(0, 2 * length + 2).replace(/[\p{Cc}\u2028\u2029]/gu, " ")];
  return characters.length > length ? `${characters.slice(0, length - 1).join("")}…` : characters.join("");
}
