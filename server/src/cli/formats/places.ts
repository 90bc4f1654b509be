/** Places as code hosts want them: counted from 1, in files that are named from the root of the checkout. */
import path from "node:path";
import { URI } from "vscode-uri";
import type { Location } from "../../base/span";
import { rangeOf } from "../../workspace/positions";
import type { Workspace } from "../../workspace/workspace";

export interface Region {
  readonly startLine: number;
  readonly startColumn: number;
  readonly endLine: number;
  readonly endColumn: number;
}

export function regionOf(workspace: Workspace, location: Location): Region {
  const { start, end } = rangeOf(workspace.file(location.uri), location);
  return {
    startLine: start.line + 1,
    startColumn: start.character + 1,
    endLine: end.line + 1,
    endColumn: end.character + 1,
  };
}

/** The current folder, unless a GitHub job runs the command further down in its checkout. */
export function checkoutRoot(): string {
  const checkout = process.env.GITHUB_WORKSPACE;
  return checkout && stepsBelow(checkout, process.cwd()) ? path.resolve(checkout) : process.cwd();
}

/** With slashes. There is none for what lies outside the checkout. */
export function pathInCheckout(uri: string): string | undefined {
  const { scheme, fsPath } = URI.parse(uri);
  return scheme === "file" ? stepsBelow(checkoutRoot(), fsPath)?.join("/") : undefined;
}

function stepsBelow(folder: string, file: string): string[] | undefined {
  const relative = path.relative(folder, file);
  const steps = relative.split(path.sep);
  return steps[0] === ".." || path.isAbsolute(relative) ? undefined : steps;
}
