import css from "@eslint/css";
import js from "@eslint/js";
import compat from "eslint-plugin-compat";
import esx from "eslint-plugin-es-x";
import globals from "globals";

const SCRIPTS = ["**/*.js", "**/*.mjs"];
const PAGE = "python/tilecode/_web/static";

export default [
  { ignores: ["*/", "!python/", "!examples/", "!js/", "!site/", "!tests/"] },
  { files: SCRIPTS, ...js.configs.recommended },
  { files: ["**/*.mjs"], languageOptions: { globals: globals.node } },
  {
    files: SCRIPTS,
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
  // The rest holds the page to the oldest browsers, which package.json's browserslist names.
  {
    files: [`${PAGE}/**/*.js`, "site/**/*.js"],
    plugins: { compat, "es-x": esx },
    settings: { "es-x": { aggressive: true } },
    rules: {
      "compat/compat": "error",
      ...esx.configs["flat/restrict-to-es2022"].rules,
      // Safari 15.4 has all of ES2022 but these two, and it has findLast.
      "es-x/no-class-static-block": "error",
      "es-x/no-regexp-lookbehind-assertions": "error",
      "es-x/no-array-prototype-findlast-findlastindex": "off",
      // These take an array's methods for an iterator's. tsconfig.json's `lib` refuses the latter.
      ...Object.fromEntries(
        Object.keys(esx.rules)
          .filter((name) => name.startsWith("no-iterator-prototype"))
          .map((name) => [`es-x/${name}`, "off"]),
      ),
    },
  },
  {
    files: [`${PAGE}/**/*.css`],
    language: "css/css",
    plugins: { css },
    rules: {
      // What every browser had by 2021, and what the oldest ones have or can do without.
      "css/use-baseline": [
        "error",
        {
          available: 2021,
          allowSelectors: ["backdrop", "focus-visible", "has"],
          allowProperties: [
            ...["accent-color", "color-scheme", "outline", "overflow-wrap", "user-select"],
            ...["rotate", "scale", "translate"],
            ...["forced-color-adjust", "resize", "scrollbar-color", "scrollbar-width"],
          ],
        },
      ],
    },
  },
];
