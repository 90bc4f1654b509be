/** Keeps a value that only a cluster can know from showing as a change. */
import { isDeepStrictEqual } from "node:util";
import {
  isObject,
  type Json,
  type JsonPath,
  listAt,
  objectAt,
  stringAt,
  valueAt,
  withValueAt,
} from "../base/json";
import type { PlacedObject, RenderedObjects } from "../features/revision-objects";
import type { Resource } from "../vela/model";
import { placeholder } from "../vela/render/unknowns";
import { inputsTo } from "./inputs";
import { nameOf } from "./resources";

/** What an input is tried with. Two values of the wrong type fail alike, which tells them from the right one. */
const trials: readonly (readonly [Json, Json])[] = [
  [placeholder, "other"],
  [2, 3],
  [true, false],
];

/** As a Secret's data has it. */
const encodedPlaceholder = Buffer.from(placeholder).toString("base64");

/**
 * Without its input, an optional property is left out and a default stands, so neither shows as unknown.
 * This puts the placeholder in each field that moves when an input is given a value.
 */
export async function renderMarkingInputs(
  application: Resource,
  render: (application: Resource) => Promise<RenderedObjects>,
): Promise<RenderedObjects> {
  const rendered = await render(application);
  const supplied = suppliedPaths(application).map((paths) => paths.filter((path) => fits(application, path)));
  const tried: PlacedObject[] = [];
  // Components are rendered apart, so one input of each is tried at once.
  for (let round = 0; supplied.some((paths) => round < paths.length); round++) {
    const paths = supplied.flatMap((each) => each.slice(round, round + 1));
    const objectsWith = async (value: Json): Promise<readonly PlacedObject[]> => {
      const filled = paths.reduce<Json>((all, path) => withValueAt(all, path, value), application);
      return (await render(objectAt(filled) ?? {})).objects;
    };
    for (const [one, other] of trials) {
      const both = [...(await objectsWith(one)), ...(await objectsWith(other))];
      const differ = (a: PlacedObject, b: PlacedObject): boolean =>
        isSameObject(a, b) && !isDeepStrictEqual(a.resource, b.resource);
      tried.push(...both.filter((a) => both.some((b) => differ(a, b))));
    }
  }
  const objects = rendered.objects.map((object) => {
    const moved = tried
      .filter((each) => isSameObject(each, object))
      .flatMap(({ resource }) => differences(object.resource, resource));
    // The longest first, so that no mark is taken apart for one below it.
    const resource = moved
      .sort((a, b) => b.length - a.length)
      .reduce<Json>((all, path) => withValueAt(all, path, placeholder), object.resource);
    return { ...object, resource: objectAt(resource) ?? {} };
  });
  return withoutNameless({ ...rendered, objects });
}

/** An object whose name is unknown may be any of the other side's, so none of those counts as removed. */
function withoutNameless({ objects, notes, complete }: RenderedObjects): RenderedObjects {
  const nameless = objects.filter(({ resource }) => Object.values(nameOf(resource, "")).some(isUnknown));
  return {
    objects: objects.filter((each) => !nameless.includes(each)),
    notes: [
      ...notes,
      ...nameless.map(
        ({ resource }) =>
          `One ${stringAt(resource, "kind")} is left out: its name is known only on a cluster.`,
      ),
    ],
    complete: complete && nameless.length === 0,
  };
}

/** Each unknown field of `wanted` becomes what it is in `other`, or absent if it is so there. */
export function withUnknownsOf(other: Resource | undefined, wanted: Resource): Resource {
  return objectAt(filledFrom(other, wanted)) ?? {};
}

function filledFrom(other: Json | undefined, wanted: Json): Json | undefined {
  if (isUnknown(wanted)) return other;
  // What is new as a whole keeps its placeholders.
  if (other === undefined) return wanted;
  if (Array.isArray(wanted))
    return wanted.map((item, index) => filledFrom(twinIn(other, item, index), item) ?? item);
  if (!isObject(wanted)) return wanted;
  return Object.fromEntries(
    Object.entries(wanted).flatMap(([key, value]) => {
      const filled = filledFrom(valueAt(other, key), value);
      return filled === undefined ? [] : [[key, filled]];
    }),
  );
}

function isUnknown(value: Json | undefined): boolean {
  return typeof value === "string" && (value.includes(placeholder) || value === encodedPlaceholder);
}

/** An item with a name may have moved. */
function twinIn(list: Json, item: Json, index: number): Json | undefined {
  const name = stringAt(item, "name");
  if (name === undefined || isUnknown(name) || stringAt(list, index, "name") === name)
    return valueAt(list, index);
  return listAt(list).find((each) => stringAt(each, "name") === name);
}

/** For each component, where in the Application its inputs go. */
function suppliedPaths({ spec }: Resource): JsonPath[][] {
  return listAt(spec, "components").map((component, index) =>
    inputsTo(stringAt(component, "name") ?? "", spec).map(({ stage, path }) => [
      ...["spec", "components", index],
      ...(stage === 0 ? [] : ["traits", stage - 1]),
      "properties",
      ...path,
    ]),
  );
}

/** Whether setting it leaves no gap in a list. */
function fits(root: Json, path: JsonPath): boolean {
  return path.every(
    (step, index) => typeof step === "string" || step <= listAt(root, ...path.slice(0, index)).length,
  );
}

function isSameObject(a: PlacedObject, b: PlacedObject): boolean {
  return (
    a.placement.id === b.placement.id && isDeepStrictEqual(nameOf(a.resource, ""), nameOf(b.resource, ""))
  );
}

function differences(a: Json | undefined, b: Json | undefined, path: JsonPath = []): JsonPath[] {
  if (Array.isArray(a) && Array.isArray(b) && a.length === b.length)
    return a.flatMap((item, index) => differences(item, b[index], [...path, index]));
  if (isObject(a) && isObject(b))
    return Object.keys({ ...a, ...b }).flatMap((key) =>
      differences(valueAt(a, key), valueAt(b, key), [...path, key]),
    );
  return isDeepStrictEqual(a, b) ? [] : [path];
}
