import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target/", "fuzz/target/"] },
  js.configs.recommended,
  { files: ["crates/inkcel-engines/templates/**", "benchmark/web/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["**/*.mjs"], languageOptions: { globals: globals.node } },
];
