/** Turns Kubernetes manifests into a component definition that renders them. */
import { stringAt } from "../../base/json";
import { MappedText } from "../../base/mapped-text";
import { type Outcome, type Problem, problem } from "../../base/problem";
import { byRank } from "../../base/order";
import { workloadKinds } from "../../kubernetes/workloads";
import { builtInTypes, referenceType } from "../../vela/built-in";
import { locateKey } from "../../yaml/navigate";
import type { YamlMap } from "../../yaml/node";
import type { Core } from "../core";
import { formatCode } from "../format";
import { isDnsLabel } from "../syntaxes";
import { Manifest } from "./manifest";
import { affixesOf, useContextName } from "./names";
import { makerOf, withoutNoise } from "./noise";
import { useParameters } from "./parameters";
import { readObjects } from "./read";
import { remarksOn } from "./remarks";
import { writeDefinition } from "./write";

export interface Imported {
  /** The definition's. */
  readonly name: string;
  readonly text: string;
  /** Of the file that has the workload. */
  readonly uri: string;
}

/** A CUE file cannot have a definition of the first name, and KubeVela ignores the template of the second. */
const reservedNames = ["template", referenceType];

/** Why a definition cannot have this name. */
export function definitionNameFault(name: string): string | undefined {
  if (reservedNames.includes(name)) return `The name ${name} is reserved.`;
  return isDnsLabel(name)
    ? undefined
    : "A name has at most 63 lower-case letters and digits, with hyphens between them.";
}

/** Without a `name`, the definition is named after the workload. */
export async function importManifests(
  core: Core,
  sources: readonly [MappedText, ...MappedText[]],
  name?: string,
): Promise<Outcome<Imported>> {
  const read = readObjects(sources);
  if (read.value === undefined) return { problems: read.problems };
  const { manifests, losses } = cleaned(read.value);
  const workload = workloadAmong(manifests);
  if (workload === undefined) {
    const message = "There is no Kubernetes manifest here. One is a map with an apiVersion and a kind.";
    return {
      problems: [problem("error", "nothing-found", sources[0].locate({ start: 0, end: 0 }), message)],
    };
  }

  const others = manifests.filter((each) => each !== workload);
  const all = [workload, ...others];
  useContextName(all, workload);
  const parameters = useParameters(all);
  name ??= nameAfter(workload);
  const location = workload.locate();
  const draft = MappedText.ofFile(location.uri, writeDefinition(name, workload, others, parameters));
  const { value: text, problems: faults } = await formatCode(core, draft);
  if (text === undefined) {
    const message = `This cannot be written as CUE. ${faults[0]?.message ?? ""}`;
    return { problems: [problem("error", "conversion-failed", location, message)] };
  }
  return {
    value: { name, text, uri: location.uri },
    problems: [...read.problems, ...losses, ...remarksOn(all)],
  };
}

function cleaned(nodes: readonly YamlMap[]): { manifests: Manifest[]; losses: Problem[] } {
  const manifests: Manifest[] = [];
  const losses: Problem[] = [];
  const objects = nodes.map(({ value }) => value);
  for (const node of nodes) {
    const { object, dropped } = withoutNoise(node.value);
    const manifest = new Manifest(object, node);
    const tell = (message: string): void =>
      void losses.push(problem("info", "not-imported", locateKey(node, ["kind"]), message));
    const maker = makerOf(node.value, objects);
    if (maker) {
      tell(`The ${manifest.title} is left out, because its ${stringAt(maker, "kind")} makes it.`);
      continue;
    }
    if (dropped.length > 0) tell(`Left out of the ${manifest.title}: ${dropped.join(", ")}.`);
    manifests.push(manifest);
  }
  return { manifests, losses };
}

/** What runs pods, and of those the one that most others are named after. One that keeps running beats a Job. */
function workloadAmong(manifests: readonly Manifest[]): Manifest | undefined {
  const rankOf = ({ kind, name, pods }: Manifest): number[] => [
    Number(pods.length === 0 && !workloadKinds.some((each) => each.kind === kind)),
    Number(["Namespace", "CustomResourceDefinition", "Job", "CronJob", "Pod"].includes(kind)),
    -manifests.filter((each) => affixesOf(each.name, name)).length,
  ];
  const ranked = manifests.map((manifest) => ({ manifest, rank: rankOf(manifest) }));
  return ranked.sort(byRank(({ rank }) => rank))[0]?.manifest;
}

function nameAfter({ name, kind }: Manifest): string {
  const plain = (text: string): string =>
    text
      .toLowerCase()
      .replace(/[^a-z\d]+/g, "-")
      .slice(0, 63)
      .replace(/^-|-$/g, "");
  // A built-in's name would take over its users.
  const isFree = (each: string): boolean => !definitionNameFault(each) && !builtInTypes.component.has(each);
  return [name, ...(name ? [`${name}-${kind}`] : []), kind].map(plain).find(isFree) ?? "imported";
}
