test("kills its host", () => {
  process.kill(process.pid, "SIGKILL");
});
