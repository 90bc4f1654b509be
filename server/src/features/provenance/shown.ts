/** Finds the rendered objects behind the text of an output preview. */
import { isDeepStrictEqual } from "node:util";
import { LRUCache } from "lru-cache";
import { MappedText } from "../../base/mapped-text";
import { guarded } from "../../cue/engine/evaluator";
import type { PreviewPart } from "../../protocol";
import { type Entry, entryOf } from "../../vela/application/spec";
import { entriesOf, workloadOf } from "../../vela/cases/setting";
import { withStored } from "../../vela/definition/stored";
import type { Application, VelaFile } from "../../vela/model";
import type { Rendering } from "../../vela/provenance";
import type { RenderedAlone } from "../../vela/render/alone";
import type { RenderedObject } from "../../vela/render/component";
import type { YamlMap } from "../../yaml/node";
import { readYaml } from "../../yaml/read";
import { caseFor, type ChosenCase } from "../cases/chosen";
import { sceneOf } from "../cases/scene";
import type { Core, Item } from "../core";
import { itemsOfPart, renderPart } from "../preview-part";

export interface ShownObject {
  /** In the preview. */
  readonly node: YamlMap;
  readonly object: RenderedObject;
  readonly rendering: Rendering;
  readonly application?: Application;
}

/** Undefined unless `text` has just the objects that `file` renders now. */
export async function shownObjects(
  core: Core,
  file: VelaFile,
  part: PreviewPart,
  text: string,
  chosen?: ChosenCase,
): Promise<ShownObject[] | undefined> {
  const nodes = new Set(mapsIn.memo(text));
  const shown: ShownObject[] = [];
  for (const item of itemsOfPart(file, part)) {
    const application = item.type === "application" ? item : undefined;
    for (const rendering of await renderingsOf(core, item, part, chosen)) {
      for (const object of rendering.objects) {
        const node = [...nodes].find(({ value }) => isDeepStrictEqual(value, object.resource));
        if (node === undefined) return undefined;
        nodes.delete(node);
        shown.push({ node, object, rendering, application });
      }
    }
  }
  // What a policy changes in the Application is shown too, but is no object.
  return [...nodes].some(({ value }) => "kind" in value) ? undefined : shown;
}

/** The same text comes with each move of the cursor. */
const mapsIn = new LRUCache<string, YamlMap[]>({
  max: 4,
  memoMethod: (text) =>
    readYaml(MappedText.ofFile("preview", text)).flatMap(({ root }) => (root?.kind === "map" ? [root] : [])),
});

async function renderingsOf(
  core: Core,
  item: Item,
  part: PreviewPart,
  chosen?: ChosenCase,
): Promise<readonly Rendering[]> {
  if (item.type === "application")
    return (await guarded(item.location, () => renderPart(core, item, part))).value?.groups ?? [];
  const scene = await withStored(core.evaluator, item, (stored) =>
    sceneOf(core, stored, caseFor(item, chosen)),
  );
  const value = scene.value?.rendered;
  return value?.stages
    ? [{ ...value, stages: value.stages, entries: entriesIn(caseFor(item, chosen), value) }]
    : [];
}

/** A saved case is where its properties are written, as an Application would be. A stand-in is written nowhere. */
function entriesIn(chosen: ChosenCase | undefined, { input }: RenderedAlone): Entry[] {
  const node = chosen?.suite && chosen.testCase?.node;
  if (node === undefined) return [];
  const workload = workloadOf(node);
  const unwritten = entryOf({ ...node, value: {}, entries: [] });
  const before = input?.isStandIn ? [unwritten] : workload ? entriesOf(workload) : [];
  // Its `name` is not that of a component.
  return [...before, entryOf({ ...node, entries: node.entries.filter(({ key }) => key !== "name") })];
}
