/** Rewrites each function that Go has compiled. The program does the same, in a quarter less time. */
import { readNumber, sectionIds, unsigned, withSections } from "./binary";
import { withDirectJumps } from "./direct-jumps";
import { instructionsIn } from "./instructions";

/** The type of every compiled function, which has one parameter. Those of other types are hand-written. */
const compiledType = 0;

export function tuned(linked: Buffer): Buffer {
  const types: number[] = [];
  return withSections(linked, (id, content) => {
    if (id === sectionIds.function) types.push(...numbersIn(content).slice(1));
    if (id !== sectionIds.code) return content;
    let offset = readNumber(content, 0).end;
    const parts = [content.subarray(0, offset)];
    for (const type of types) {
      const size = readNumber(content, offset);
      offset = size.end + size.value;
      const body = content.subarray(size.end, offset);
      const changed = type === compiledType ? tunedFunction(body) : body;
      parts.push(Buffer.from(unsigned(changed.length)), changed);
    }
    return Buffer.concat(parts);
  });
}

function numbersIn(section: Buffer): number[] {
  const numbers = [];
  for (let offset = 0; offset < section.length;) {
    const { value, end } = readNumber(section, offset);
    numbers.push(value);
    offset = end;
  }
  return numbers;
}

/** A body starts with its variables, in groups of a count and a type. */
function tunedFunction(body: Buffer): Buffer {
  const groups = readNumber(body, 0);
  let { end } = groups;
  for (let group = 0; group < groups.value; group++) end = readNumber(body, end).end + 1;
  const instructions = instructionsIn(body.subarray(end));
  if (instructions === undefined) return body;
  const bytes = [...body.subarray(0, end)];
  for (const instruction of withDirectJumps(instructions))
    for (const byte of instruction.bytes) bytes.push(byte);
  return Buffer.from(bytes);
}
