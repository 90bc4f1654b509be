/** Where a `remote` schematic points. */
export interface RemoteModule {
  readonly url: string;
  /** A folder of the repository; empty for its root. */
  readonly path: string;
}

/** The HCL that declares the variables of remote modules. */
export interface TerraformModules {
  /** What `fetch` last gave. It contacts nothing. */
  cached(remote: RemoteModule): string | undefined;
  /** Contacts the repository, so it is called only when the user asks. It rejects with a sentence for them. */
  fetch(remote: RemoteModule): Promise<string>;
}
