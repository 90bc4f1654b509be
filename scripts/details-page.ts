/**
 * The README as the extension's details page. That page takes only web addresses, and not even an embedded image,
 * so the checkout's images go, and its links become plain text.
 */
export function detailsPage(readme: string): string {
  return readme.replace(/(!?)\[([^\]]*)\]\((?!\w+:|#)[^)]*\)/g, (_, image: string, label: string) =>
    image ? "" : label,
  );
}
