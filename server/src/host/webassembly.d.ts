/** The little of WebAssembly that we use. TypeScript declares it only together with the DOM. */
declare namespace WebAssembly {
  type Imports = Record<string, Record<string, unknown>>;

  interface Module {
    readonly [Symbol.toStringTag]: "WebAssembly.Module";
  }

  class Instance {
    constructor(module: Module, imports: Imports);
  }

  function compile(bytes: Uint8Array): Promise<Module>;
}
