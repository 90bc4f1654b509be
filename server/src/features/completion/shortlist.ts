/** The few of many names that best match a typed word. */
import { hasInOrder } from "../../base/spelling";

interface Named {
  readonly name: string;
}

const lowerCaseNames = new WeakMap<readonly Named[], string[]>();

/** The word itself, names that start with it, those that have it, and then those that have its letters in order. */
export function shortlist<Item extends Named>(items: readonly Item[], typed: string, length: number): Item[] {
  const names = lowerCaseNames.get(items) ?? items.map(({ name }) => name.toLowerCase());
  lowerCaseNames.set(items, names);
  const word = typed.toLowerCase();
  const tests = [
    (name: string) => name === word,
    (name: string) => name.startsWith(word),
    (name: string) => name.includes(word),
    (name: string) => hasInOrder(name, word),
  ];
  const found = new Set<number>();
  for (const test of tests)
    for (let index = 0; index < names.length && found.size < length; index++)
      if (test(names[index] ?? "")) found.add(index);
  return [...found].flatMap((index) => items[index] ?? []);
}
