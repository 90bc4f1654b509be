/** Names and messages come from clusters and files. These keep VS Code from reading markup into them. */

/** For notifications and a view's message, where `[label](command:…)` would become a link. */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "] (");
}

/** For the status bar, code lenses and quick picks, where `$(name)` would become an icon. */
export function withoutIcons(text: string): string {
  return text.replaceAll("$(", "\\$(");
}
