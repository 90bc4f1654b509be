/** Gives each key back, and a number with it from its second use on. A cluster may repeat any name. */
export function uniqueIds(): (key: string) => string {
  const uses = new Map<string, number>();
  return (key) => {
    const count = uses.get(key) ?? 0;
    uses.set(key, count + 1);
    return JSON.stringify([key, count]);
  };
}
