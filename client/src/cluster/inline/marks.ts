/** What is written after the lines of an Application's file, apart from how VS Code draws it. */
import type { Anchor, ApplicationAnchors, Health } from "../../../../server/src/protocol";
import { byGravity, looks, signOf } from "../looks";
import type { Sighting } from "../sighting";
import * as words from "../wording";
import { type Account, join } from "../wording";

export interface Mark {
  readonly anchor: Anchor;
  readonly text: string;
  readonly colour: string;
  readonly hover: string;
}

/** A part in one of its places. */
interface Instance {
  readonly health: Health;
  readonly word?: string;
  readonly message?: string;
  readonly place?: string;
  readonly account: Account;
}

const textLimit = 90;

export function marksFor(
  anchors: ApplicationAnchors,
  { summary, isAbsent, stale }: Sighting,
  context: string,
): Mark[] {
  const quiet = looks.unknown;
  if (summary === undefined) {
    if (!isAbsent && !stale) return [];
    const text = isAbsent ? `not in ${context}` : `no answer from ${context}`;
    const hover = stale ?? `${context} has no such Application.`;
    return [{ anchor: anchors, text: `${quiet.mark} ${text}`, colour: quiet.colour, hover }];
  }

  const isEdited =
    anchors.specDigest !== undefined && anchors.specDigest !== (summary.specDigest ?? anchors.specDigest);
  const caveats = [
    stale && `Out of date. ${stale}`,
    isEdited && "The spec in this file is not the one in the cluster. The health is the cluster's.",
  ];
  function mark(anchor: Anchor, instances: readonly Instance[]): Mark[] {
    const [worst] = byGravity(instances);
    if (worst === undefined) return [];
    const { health, word = health, message } = worst;
    const alike = instances.filter((each) => each.health === health);
    const where = alike.length > 1 ? "" : `in ${worst.place} `;
    const share = instances.length > 1 && `${where}(${alike.length} of ${instances.length} places)`;
    const text = join(" · ", join(" ", looks[health].mark, word, share), stale && "out of date", message);
    const accounts = instances.map(({ account }) => words.textOf(account));
    const { colour } = stale ? quiet : looks[health];
    return [{ anchor, text: shorten(text), colour, hover: join("\n\n", ...caveats, ...accounts) }];
  }

  const { health, message, components, steps } = summary;
  const headline = join(
    " · ",
    isEdited && "this file differs",
    words.warningsOf(summary).length > 0 && "warning",
    message,
  );
  const account = words.applicationAccount(summary);
  return [
    ...mark(anchors, [
      { health: signOf(summary), word: `${health} in ${context}`, message: headline, account },
    ]),
    ...anchors.components.flatMap((anchor) => {
      const copies = components
        .filter(({ name }) => name === anchor.name)
        .map((each) => ({
          ...each,
          place: join(" ", words.placeName(each), words.foreignNamespace(each, summary)),
        }));
      const traitMarks = anchor.traits.flatMap((trait, index) => {
        // A type may repeat.
        const nth = anchor.traits
          .slice(0, index)
          .filter(({ name }) => words.withoutRevision(name) === words.withoutRevision(trait.name)).length;
        const instances = copies.flatMap(({ traits, place }) => {
          const found = traits.filter(
            ({ type }) => words.withoutRevision(type) === words.withoutRevision(trait.name),
          )[nth];
          if (found === undefined) return [];
          const { title, lines } = words.traitAccount(found);
          return {
            ...found,
            place,
            account: { title, lines: copies.length > 1 ? [...lines, `In ${place}`] : lines },
          };
        });
        return mark(trait, instances);
      });
      const instances = copies.map((each) => ({
        ...each,
        health: signOf(each),
        word: each.health,
        message: join(" · ", each.warning && "not checked", each.message, each.isStalled && each.reasons[0]),
        account: words.componentAccount(each),
      }));
      return [...mark(anchor, instances), ...traitMarks];
    }),
    ...anchors.steps.flatMap((anchor) => {
      const step = words.allSteps(steps).find(({ name }) => name === anchor.name);
      return mark(
        anchor,
        step ? [{ ...step, word: words.phaseOf(step), account: words.stepAccount(step) }] : [],
      );
    }),
  ];
}

/** Markdown that shows `text` as it is: no fence within it is long enough to end the block. */
export function verbatim(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}plaintext\n${text}\n${fence}`;
}

function shorten(text: string): string {
  const characters = [...words.oneLine(text)];
  return characters.length > textLimit
    ? `${characters.slice(0, textLimit - 1).join("")}…`
    : characters.join("");
}
