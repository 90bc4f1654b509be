const key = String.raw`("[^"]*"|'[^']*'|(?!//)[^\s#"'{[-][^\s#]*):`;
const comment = String.raw`(\s+#.*)?\s*$`;
/** All that may follow a key whose value is below: an anchor, or the header of a block scalar. */
const opening = String.raw`( +&\S+)?( +[|>][-+1-9]{0,2})?${comment}`;

/** How much further than a line of YAML the next is indented. The first match counts. */
export const enterRules: readonly { line: RegExp; spaces: number }[] = [
  { line: new RegExp(`^ *- ${key}${opening}`), spaces: 4 },
  // After an open bracket, the editor's own rule indents.
  { line: new RegExp(String.raw`^ *- ${key} .*[^\s{[]\s*$`), spaces: 2 },
  { line: new RegExp(`^ *${key}${opening}`), spaces: 2 },
];
