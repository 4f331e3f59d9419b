#!/usr/bin/env node

// The hook runs before every tool call, so it does not pay for loading the other commands.
if (process.argv[2] === "hook") {
  const { runHook } = await import("../hook/main.ts");
  await runHook(process.argv.slice(3));
} else {
  const { run } = await import("./program.ts");
  await run(process.argv);
}

export {};
