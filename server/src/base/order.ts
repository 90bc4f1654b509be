/** Compares by the first number in which two ranks differ. The lower comes first. */
export function byRank<T>(rankOf: (item: T) => readonly number[]): (a: T, b: T) => number {
  return (a, b) => {
    const other = rankOf(b);
    return (
      rankOf(a)
        .map((each, index) => each - (other[index] ?? 0))
        .find(Boolean) ?? 0
    );
  };
}
