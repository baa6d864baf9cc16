import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["*/", "!python/", "!examples/"] },
  js.configs.recommended,
  { files: ["examples/**/*.mjs"], languageOptions: { globals: globals.node } },
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Names and records must stay text: build elements with dom.js.",
        })),
      ],
    },
  },
];
