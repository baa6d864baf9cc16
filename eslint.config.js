import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["**/*", "!eslint.config.js", "!python/", "!python/**/", "!python/**/*.js"] },
  js.configs.recommended,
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
