// Prints the errors that Khronos's validator finds in a glTF file, as JSON.
import { readFileSync } from "node:fs";
import { validateBytes } from "gltf-validator";

const { issues } = await validateBytes(new Uint8Array(readFileSync(process.argv[2])), { maxIssues: 0 });
console.log(JSON.stringify(issues.messages.filter((message) => message.severity === 0).slice(0, 5)));
