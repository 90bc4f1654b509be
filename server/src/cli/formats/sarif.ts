/** One log in SARIF 2.1.0, for code scanning. */
import { pathToFileURL } from "node:url";
import { version } from "../../../../package.json";
import { distinct, type Fix, type Problem } from "../../base/problem";
import type { Location } from "../../base/span";
import { allExplanations } from "../../features/rules/all-explanations";
import type { Explanation } from "../../features/rules/rule";
import type { Workspace } from "../../workspace/workspace";
import type { Reporter } from ".";
import { checkoutRoot, pathInCheckout, regionOf } from "./places";

const levels = { error: "error", warning: "warning", info: "note", hint: "note" } as const;
const base = "%SRCROOT%";

export class SarifReporter implements Reporter {
  private readonly problems: Problem[] = [];
  private readonly explanations = allExplanations();

  constructor(private readonly workspace: Workspace) {}

  add(problems: readonly Problem[]): void {
    this.problems.push(...problems);
  }

  finish(): void {
    const run = {
      tool: { driver: { name: "vela-ls", version, rules: this.explanations.map(ruleOf) } },
      originalUriBaseIds: { [base]: { uri: pathToFileURL(checkoutRoot()).href.replace(/\/?$/, "/") } },
      columnKind: "utf16CodeUnits",
      results: distinct(this.problems).map((each) => this.resultOf(each)),
    };
    const log = { $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] };
    process.stdout.write(`${JSON.stringify(log, undefined, 2)}\n`);
  }

  private resultOf({ code, severity, message, location, related = [], fixes = [] }: Problem): object {
    const relatedLocations = related.map((each, index) => ({
      id: index + 1,
      ...this.placeOf(each.location),
      message: plain(each.message),
    }));
    return {
      ruleId: code,
      ruleIndex: this.explanations.findIndex((each) => each.code === code),
      level: levels[severity],
      message: plain(message),
      locations: [this.placeOf(location)],
      ...(related.length > 0 && { relatedLocations }),
      ...(fixes.length > 0 && { fixes: fixes.map((fix) => this.fixOf(fix, location.uri)) }),
    };
  }

  private placeOf(location: Location): object {
    const region = regionOf(this.workspace, location);
    return { physicalLocation: { artifactLocation: artifactOf(location.uri), region } };
  }

  private fixOf({ title, edits }: Fix, uri: string): object {
    const replacements = edits.map(({ span, text }) => ({
      deletedRegion: regionOf(this.workspace, { uri, span }),
      insertedContent: { text },
    }));
    return {
      description: plain(title),
      artifactChanges: [{ artifactLocation: artifactOf(uri), replacements }],
    };
  }
}

function ruleOf({ code, severity, summary, details }: Explanation): object {
  // A link to another page of the manual would lead nowhere from a report.
  const help = `${summary}\n\n${details}`.replace(
    /\[([^\]\n]+)\]\((?!https?:)[\w./-]*(\.md|\.ts|#)[\w#-]*\)/g,
    "$1",
  );
  return {
    id: code,
    shortDescription: { text: summary },
    fullDescription: { text: summary },
    help: { text: help, markdown: help },
    defaultConfiguration: { level: levels[severity] },
  };
}

function artifactOf(uri: string): object {
  const steps = pathInCheckout(uri)?.split("/");
  return steps ? { uri: steps.map(encodeURIComponent).join("/"), uriBaseId: base } : { uri };
}

/** Even in a plain message, SARIF reads `{0}` as a placeholder and `[a](b)` as a link. */
function plain(text: string): { text: string } {
  const unlinked = text.includes("](") ? text.replace(/[\\[\]]/g, "\\$&") : text;
  return { text: unlinked.replace(/\{\d+\}/g, "{$&}") };
}
