import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import type { TestCoverage } from "../../../server/src/protocol";

const details = new WeakMap<vscode.FileCoverage, vscode.FileCoverageDetail[]>();

export function fileCoverageOf(client: LanguageClient, file: TestCoverage): vscode.FileCoverage {
  const convert = client.protocol2CodeConverter;
  const all = [
    ...file.blocks.map(({ count, range }) => new vscode.StatementCoverage(count, convert.asRange(range))),
    ...file.decisions.map(({ count, range, branches }) => {
      const ways = branches.map(
        (each) => new vscode.BranchCoverage(each.count, convert.asRange(each.range), each.label),
      );
      return new vscode.StatementCoverage(count, convert.asRange(range), ways);
    }),
  ];
  const coverage = vscode.FileCoverage.fromDetails(convert.asUri(file.uri), all);
  details.set(coverage, all);
  return coverage;
}

export function detailsOf(coverage: vscode.FileCoverage): vscode.FileCoverageDetail[] {
  return details.get(coverage) ?? [];
}
