import js from "@eslint/js";

export default [
  js.configs.recommended,
  { languageOptions: { globals: { process: "readonly", AbortController: "readonly" } } },
  // The page's files are joined into one script, and the type checker finds a name that none of them has.
  {
    files: ["src/**/*.js"],
    languageOptions: { sourceType: "script" },
    rules: { "no-undef": "off", "no-unused-vars": ["error", { vars: "local" }] },
  },
];
