import { Argument, Command } from "commander";
import { generateKey } from "../../policy/keys.ts";
import { say, sayJson } from "../terminal.ts";

export function keyCommand(): Command {
  return new Command("key")
    .description("Make a key for an agent or an operator")
    .addArgument(new Argument("[role]", "who will hold it").choices(["agent", "operator"]).default("agent"))
    .argument("[name]", "its name in the policy")
    .option("--json", "print the key and its hash as JSON")
    .action((role: string, name: string | undefined, { json }: { json?: boolean }) => {
      const { key, hash } = generateKey();
      if (json) return sayJson({ key, hash });
      say(
        `The ${role}'s key. It is shown once and stored nowhere:`,
        "",
        `COUNTERSIGN_KEY=${key}`,
        "",
        "Put its hash in the policy, then restart the service or send it SIGHUP:",
        "",
        `${role}s:`,
        `  ${name === undefined ? "NAME" : yamlName(name)}:`,
        `    keys: ["${hash}"]`,
      );
    });
}

function yamlName(name: string): string {
  return /^[a-z][\w-]*$/i.test(name) ? name : JSON.stringify(name);
}
