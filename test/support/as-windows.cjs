/**
 * Preloaded, this makes a program see Windows' paths: `path` is `path.win32`, `C:\` and `\\server\share` are folders
 * below AS_WINDOWS, names ignore case, and a file named `locked.cue` cannot be renamed over. Spawning is not imitated.
 */
const fs = process.getBuiltinModule("fs");
const Module = process.getBuiltinModule("module");
const path = process.getBuiltinModule("path");
const threads = process.getBuiltinModule("worker_threads");

const disk = process.env.AS_WINDOWS;

function toHost(file) {
  if (typeof file !== "string") return file;
  // The program's own files.
  if (/^[\\/](?![\\/])/.test(file)) return file.replaceAll("\\", "/");
  const steps = path.win32.resolve(file).replace(":", "").split("\\").filter(Boolean);
  return steps.reduce((folder, step) => {
    const names = fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? fs.readdirSync(folder) : [];
    return path.join(folder, names.find((name) => name.toLowerCase() === step.toLowerCase()) ?? step);
  }, disk);
}

function imitated(original) {
  const copy = { ...original };
  for (const [name, call] of Object.entries(original)) {
    if (typeof call !== "function" || /^[A-Z]/.test(name)) continue;
    copy[name] = (first, ...rest) => call(toHost(first), ...rest);
  }
  return copy;
}

function rename(from, to) {
  if (/\\locked\.cue$/.test(to)) throw Object.assign(new Error("EPERM: rename"), { code: "EPERM" });
  fs.renameSync(toHost(from), toHost(to));
}

const promises = {
  ...imitated(fs.promises),
  realpath: async (file) => file,
  rename: async (from, to) => rename(from, to),
};
const modules = {
  path: path.win32,
  "fs/promises": promises,
  fs: {
    ...imitated(fs),
    promises,
    realpathSync: (file) => file,
    realpath: (file, done) => done(null, file),
    rename: (from, to, done) => promises.rename(from, to).then(() => done(null), done),
  },
  worker_threads: {
    ...threads,
    Worker: class extends threads.Worker {
      constructor(script, options) {
        super(toHost(script), options);
      }
    },
  },
};

if (threads.isMainThread) {
  Object.defineProperty(process, "platform", { value: "win32" });
  const { cwd } = process;
  const load = Module._load;
  // Node's own loader needs the real folder until the program has begun.
  Module._load = (name, parent, ...rest) => {
    process.cwd = parent ? () => "C:\\Users" : cwd;
    return modules[name.replace(/^node:/, "")] ?? load(name, parent, ...rest);
  };
}
