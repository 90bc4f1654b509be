import type { MappedText } from "../../base/mapped-text";
import { RecentlyUsed } from "../../base/recently-used";
import type { SourceFile } from "../../cue/syntax/ast";
import { parseCue } from "../../cue/syntax/parser";
import type { Definition, VelaFile } from "../model";
import { PerRevision } from "../per-revision";
import type { Unit } from "./unit";

/** What has been worked out for one version of a file. */
export class Analysis {
  readonly units = new PerRevision<VelaFile | Definition, Unit[]>();
  private readonly trees = new WeakMap<MappedText, SourceFile>();

  treeOf(code: MappedText): SourceFile {
    let tree = this.trees.get(code);
    if (tree === undefined) this.trees.set(code, (tree = parseCue(code.text)));
    return tree;
  }
}

/** An analysis is many times the size of its file, and takes only milliseconds to make again. */
const analyses = new RecentlyUsed<MappedText["version"], Analysis>(32, () => new Analysis());

/** Of the file that the code is a piece of. */
export function analysisOf(code: MappedText): Analysis {
  return analyses.get(code.version);
}

/** The saved text of a file that is being edited stays in memory, but its analysis need not. */
export function releaseAnalysis(source: MappedText): void {
  analyses.release(source.version);
}
