/** The client's `kubevela` settings, sent as `initializationOptions` and through `workspace/configuration`. */
export interface Settings {
  definitions?: { paths?: string[] };
  /** `off` leaves syntax errors and formatting of CUE files to another tool. The client resolves `auto`. */
  cue?: { basics?: "on" | "off" };
}
