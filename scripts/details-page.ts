import { readFileSync } from "node:fs";
import path from "node:path";

/**
 * The README as the extension's details page. That page resolves no relative address, so images are embedded, and
 * links into the checkout become plain text.
 */
export function detailsPage(root: string): string {
  return readFileSync(path.join(root, "README.md"), "utf8").replace(
    /(!?)\[([^\]]*)\]\((?!\w+:|#)([^)]*)\)/g,
    (_, image: string, label: string, file: string) =>
      image ? `![${label}](data:image/png;base64,${readFileSync(path.join(root, file), "base64")})` : label,
  );
}
