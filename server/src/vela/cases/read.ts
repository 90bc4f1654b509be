/** Reads a case file. A broken one gives all that can still be told. */
import { type Json, listAt, objectAt, stringAt, stringifyJson, valueAt } from "../../base/json";
import { MappedText } from "../../base/mapped-text";
import { hasErrors, type Outcome, type Problem } from "../../base/problem";
import type { Location } from "../../base/span";
import { entryAt, itemsAt, locateKey, locateValue, nodeAt } from "../../yaml/navigate";
import type { YamlDocument, YamlMap, YamlNode } from "../../yaml/node";
import { readYaml } from "../../yaml/read";
import { definitionKinds, type VelaFile } from "../model";
import { formProblems, unknownKey } from "./form";
import { type Case, casesVersion, invalidCase, type Suite } from "./model";
import { caseSchema, suiteSchema } from "./schema";

const outline = `A case file starts with version: ${casesVersion}, a definition and a list of cases.`;

export function readCaseFile(source: MappedText): VelaFile {
  const suites: Suite[] = [];
  const problems: Problem[] = [];
  for (const document of readYaml(source)) {
    const { root } = document;
    if (root?.kind === "map") suites.push(readSuite(source, root, document, suites));
    else if (hasErrors(document.problems)) problems.push(...document.problems);
    else if (root && root.value !== null)
      problems.push(invalidCase(locateKey(root, []), `This is no map. ${outline}`));
  }
  if (suites.length + problems.length === 0)
    problems.push(invalidCase(source.locate({ start: 0, end: 0 }), `This file is empty. ${outline}`));
  return { source, language: "yaml", definitions: [], applications: [], referables: [], suites, problems };
}

/** One case that is in no file, such as a `DraftCase`. It needs no name. */
export function readDraftCase(yaml: string, uri = "untitled:case"): Outcome<Case> {
  const source = MappedText.ofFile(uri, yaml);
  const [{ root, problems = [] } = {}] = readYaml(source);
  const node = asMap(root, source.locate({ start: 0, end: 0 }));
  if (hasErrors(problems)) return { problems };
  if (root && root.kind !== "map") return { problems: [invalidCase(root.location, "A case is a map.")] };
  return { value: readCase(source, node), problems };
}

function readSuite(
  source: MappedText,
  node: YamlMap,
  document: YamlDocument,
  earlier: readonly Suite[],
): Suite {
  const name = stringAt(node.value, "definition") ?? "";
  const suite = { type: "suite", name, location: locateValue(node, ["definition"]), node } as const;
  const version = hasErrors(document.problems) ? undefined : versionProblem(node);
  // Nothing is known of what another version allows.
  const isForeign = version !== undefined && valueAt(node.value, "version") !== undefined;
  const names = new Set(
    earlier
      .filter((each) => each.name === name && each.node.value.kind === node.value.kind)
      .flatMap(({ cases }) => cases.map((each) => each.name)),
  );
  const cases = itemsAt(node, "cases").map((item, index): Case => {
    const read = readCase(source, asMap(item, item.location));
    const faults =
      item.kind === "map" ? nameProblems(read, names) : [invalidCase(item.location, "A case is a map.")];
    names.add(read.name);
    return {
      ...read,
      name: read.name || `case ${index + 1}`,
      problems: isForeign ? [] : [...read.problems, ...faults],
    };
  });
  const own = isForeign || hasErrors(document.problems) ? [] : suiteProblems(node, document);
  // Of a key that is written twice, the first would be ignored.
  const syntax = document.problems.map((each): Problem =>
    each.code === "duplicate-key" ? { ...each, severity: "error" } : each,
  );
  return { ...suite, cases, problems: [...syntax, ...(version ? [version] : []), ...own] };
}

function asMap(node: YamlNode | undefined, location: Location): YamlMap {
  return node?.kind === "map" ? node : { kind: "map", location, value: {}, entries: [] };
}

function versionProblem(node: YamlMap): Problem | undefined {
  const version = valueAt(node.value, "version");
  const location = locateValue(node, ["version"]);
  if (version === casesVersion) return undefined;
  if (version === undefined)
    return invalidCase(location, `The version is missing. Add version: ${casesVersion}.`);
  return invalidCase(
    location,
    typeof version === "number" && version > casesVersion
      ? `These cases are of version ${version}, and this vela-ls reads version ${casesVersion}. Update it.`
      : `version must be the number ${casesVersion}, not ${stringifyJson(version)}.`,
  );
}

function suiteProblems(node: YamlMap, { templated }: YamlDocument): Problem[] {
  const outer = {
    ...suiteSchema,
    properties: { ...objectAt(suiteSchema, "properties"), cases: { type: "array" } },
  };
  // As in Compose files, such a key holds anchors for the cases to share.
  const entries = node.entries.filter(({ key }) => !key.startsWith("x-"));
  const problems = formProblems({ ...node, entries }, [], outer);
  if (problems.length > 0) return problems;
  const fault = (key: string, message: string): Problem[] => [invalidCase(locateValue(node, [key]), message)];
  const kind = stringAt(node.value, "kind");
  if (templated) return fault("cases", "Nothing fills in {{ }} in a case file. Put such text in quotes.");
  if (!node.value.definition) return fault("definition", "Name the definition under test in definition.");
  if (kind !== undefined && !definitionKinds.some((each) => each === kind))
    return [unknownKey(locateValue(node, ["kind"]), kind, definitionKinds, `There is no kind ${kind}.`)];
  return listAt(node.value, "cases").length === 0
    ? fault("cases", "There are no cases. List them in cases.")
    : [];
}

/** A name such as 404 is a number to YAML, to which 1.10 and 1.1 are the same. An alias has no digits to keep. */
function spelling(name: number, written: string): string {
  return /^[\w.+-]+$/.test(written) ? written : String(name);
}

function readCase(source: MappedText, node: YamlMap): Case {
  const { name } = node.value;
  const location = locateValue(node, ["name"]);
  const isNumber = typeof name === "number";
  const entries = node.entries.filter(({ key }) => key !== "name" || !isNumber);
  return {
    name: isNumber
      ? spelling(name, source.text.slice(location.span.start, location.span.end))
      : (stringAt(name) ?? ""),
    location,
    node,
    problems: [...formProblems({ ...node, entries }, [], caseSchema), ...emptyExpectations(node)],
  };
}

function nameProblems({ name, location, problems }: Case, taken: ReadonlySet<string>): Problem[] {
  if (name === "") return problems.length > 0 ? [] : [invalidCase(location, "This case needs a name.")];
  return taken.has(name) ? [invalidCase(location, `Another case is named ${JSON.stringify(name)}.`)] : [];
}

/** A key whose value is yet to be written would assert nothing, and an empty `error` is a part of any. */
function emptyExpectations(node: YamlMap): Problem[] {
  const expect = nodeAt(node, "expect");
  const isEmpty = (key: string, value: Json): boolean =>
    key === "error" ? value === "" || isBlank(key) : value === null && key in fields && isBlank(key);
  const isBlank = (key: string): boolean => {
    const { start, end } = entryAt(expect, key)?.node.location.span ?? { start: 0, end: 0 };
    return start === end;
  };
  const fields = objectAt(caseSchema, "properties", "expect", "properties") ?? {};
  return (expect?.kind === "map" ? expect.entries : [])
    .filter(({ key, node }) => isEmpty(key, node.value))
    .map(({ key, keyLocation }) =>
      invalidCase(keyLocation, `expect.${key} is empty. Give it a value, or remove it.`),
    );
}
