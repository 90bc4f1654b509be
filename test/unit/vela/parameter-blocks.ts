import fc from "fast-check";

const scalars = [
  ...[
    "string",
    "int",
    "bool",
    "number",
    "float",
    "bytes",
    "null",
    "_",
    "int32",
    "uint8",
    `"only"`,
    "7",
    "1.5",
    "true",
  ],
  ...[
    `*"" | string`,
    "*1 | int",
    "*false | bool",
    "*0.5 | number",
    "*null | string",
    `*"a" | "b"`,
    `"b" | *"a" | "c"`,
  ],
  ...[
    `"a" | "b"`,
    "1 | 2",
    "1 | 2.5",
    "true | false",
    `*"a" | "b" | string`,
    "string | int",
    `*1 | string | int`,
  ],
  ...[
    ">0",
    "int & >=1 & <10",
    "*2 | int & >0",
    "!=0",
    `=~"^a"`,
    `!~"b"`,
    `*"a" | =~"a"`,
    `*context.name | string`,
  ],
  ...[
    "{...}",
    "{}",
    "[]",
    "[...]",
    `*["a"] | [...string]`,
    "*{a: 1} | {...}",
    "#Name",
    "#Mode",
    "#Port",
    "#Either",
    "#Both",
  ],
];

/** What the generator refuses. */
const hostile = [`!=""`, `["a", "b"]`, `{t: "a" | "b", if t == "a" {x: int}}`, "#Port | #Both"];

const definitions = `
// A name.
#Name: string
#Mode: *"on" | "off"
// +usage=A port.
#Port: {port: int, name?: #Name}
#Either: close({a: string}) | close({b: int})
#Both: #Port & {port: >0}
`;

const docs = ["", "", "// Plain.\n", "// +usage=Used.\n// +short=u\n", "// +immutable\n// Fixed.\n"];

const { struct } = fc.letrec<{ struct: string; type: string }>((tie) => ({
  struct: fc
    .tuple(
      fc.array(fc.tuple(fc.constantFrom(...docs), fc.constantFrom("", "", "?", "!"), tie("type")), {
        minLength: 1,
        maxLength: 4,
      }),
      fc.constantFrom("", "", "", "...\n", "#Inner: {x: int}\n", "_hidden: 1\n", "#Port\n"),
    )
    .map(
      ([fields, end]) =>
        `{\n${fields.map(([doc, marker, type], i) => `${doc}f${i}${marker}: ${type}\n`).join("")}${end}}`,
    ),
  type: fc.oneof(
    { maxDepth: 2, depthIdentifier: "type" },
    { weight: 60, arbitrary: fc.constantFrom(...scalars) },
    { weight: 2, arbitrary: fc.constantFrom(...hostile) },
    { weight: 14, arbitrary: tie("struct") },
    { weight: 10, arbitrary: tie("type").map((type) => `[...(${type})]`) },
    { weight: 6, arbitrary: tie("type").map((type) => `{[string]: ${type}}`) },
    { weight: 3, arbitrary: tie("type").map((type) => `*[] | [...(${type})]`) },
    { weight: 3, arbitrary: tie("struct").map((type) => `close(${type}) | close({other: int})`) },
  ),
}));

/** Templates whose `parameter` mixes the forms that definitions use. */
export const parameterBlocks = fc
  .tuple(fc.constantFrom(...docs), struct)
  .map(([doc, body]) => `${definitions}\n${doc}parameter: ${body}`);
