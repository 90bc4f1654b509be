/** Items by kind and name, in the order in which they were added. */
export class Shelf<Item> {
  private readonly kinds = new Map<string, Map<string, Item[]>>();

  add({ kind, name }: { kind: string; name: string }, item: Item): void {
    const names = this.kinds.get(kind) ?? new Map<string, Item[]>();
    const items = names.get(name) ?? [];
    items.push(item);
    this.kinds.set(kind, names.set(name, items));
  }

  get(kind: string, name: string): readonly Item[] {
    return this.kinds.get(kind)?.get(name) ?? [];
  }

  names(kind: string): string[] {
    return [...(this.kinds.get(kind)?.keys() ?? [])];
  }
}
