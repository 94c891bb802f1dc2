import { createRequire } from "node:module";

// scripts/lint-web installs the packages outside the repository, and names their folder in NODE_PATH.
const require = createRequire(import.meta.url);
const javascript = require("@eslint/js");
const css = require("@eslint/css").default;

export default [
  {
    files: ["**/*.js", "**/*.mjs"],
    rules: {
      ...javascript.configs.recommended.rules,
      // The type checker knows the browser's names.
      "no-undef": "off",
      eqeqeq: "error",
      "prefer-const": "error",
      // Apps' text must never be read as markup.
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property })),
      ],
    },
  },
  {
    files: ["**/*.css"],
    language: "css/css",
    plugins: { css },
    rules: {
      ...css.configs.recommended.rules,
      "css/no-invalid-properties": ["error", { allowUnknownVariables: true }],
      "css/use-baseline": ["error", { available: "newly", allowProperties: ["resize", "user-select"] }],
    },
  },
];
