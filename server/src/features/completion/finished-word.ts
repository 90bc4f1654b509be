/** While a list is open, Enter accepts from it. After a word such as `int`, Enter is meant to end the line. */
import type { Completion } from "../completion";

const finishedWords = ["int", "string", "bool", "true", "false", "null", "number", "float", "bytes"];

/** After a finished word only what is expected there stays: `stringData` in a Secret, but not `strings`. */
export function withoutNeedless(completions: Completion[], text: string, offset: number): Completion[] {
  const word = bareWordBefore(text, offset);
  if (word === undefined || !finishedWords.includes(word)) return completions;
  return completions.filter((each) => each.label.startsWith(word) && /: ?$/.test(each.text));
}

/** Whether typing on may finish a word or go past one, so that filtering the present list would not do. */
export function mayChangeWhileTyping(text: string, offset: number): boolean {
  const word = bareWordBefore(text, offset);
  return word !== undefined && finishedWords.some((each) => each.startsWith(word));
}

/** The word that ends at an offset, unless it is a member, a label or the start of a string. */
function bareWordBefore(text: string, offset: number): string | undefined {
  let start = offset;
  while (/[\w#$]/.test(text.charAt(start - 1))) start--;
  const isMember = text.charAt(start - 1) === "." && text.charAt(start - 2) !== ".";
  const isBare = !isMember && text.charAt(start - 1) !== '"' && !/[\w:?!]/.test(text.charAt(offset));
  return isBare ? text.slice(start, offset) : undefined;
}
