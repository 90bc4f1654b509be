/** For notifications and a view's message, where `[label](command:…)` would become a link. */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "] (");
}
