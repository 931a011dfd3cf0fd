// What assets/ may use: only what these browsers have. Safari 15.4 and Firefox 98, of March 2022,
// were the first with <dialog>.

import { createRequire } from "node:module";
import css from "@eslint/css";

const OLDEST = { chrome: 96, firefox: 98, safari: 15.4, safari_ios: 15.4, samsunginternet_android: 17 };
// Called only after a check that they exist: an iPhone has no full screen.
const GUARDED = ["requestFullscreen", "exitFullscreen", "fullscreenElement"];
// Objects that the scripts handle, whose members are looked for by name.
const HANDLED = /^(HTML\w*|SVG)?Element$|^(Document|Node|Range|Event|Blob|Response|Crypto|URL\w*|Abort\w+|Canvas\w+2D)$/;

const { api, javascript } = createRequire(import.meta.url)("@mdn/browser-compat-data");

function isEverywhere({ __compat: { support } }) {
  return Object.entries(OLDEST).every(([browser, oldest]) =>
    [support[browser]].flat().some(({ version_added, prefix, alternative_name, flags }) =>
      !prefix && !alternative_name && !flags && parseFloat(`${version_added}`.replace("≤", "")) <= oldest));
}

const owners = Object.entries({ ...api, ...javascript.builtins }).filter(([, owner]) => owner.__compat);
const members = owners.flatMap(([owner, features]) =>
  Object.entries(features)
    .filter(([, feature]) => feature.__compat)
    .map(([name, feature]) => ({ owner, name, isOld: isEverywhere(feature) })));
const newer = members.filter(({ isOld }) => !isOld);
const oldNames = new Set([...GUARDED, ...members.filter(({ isOld }) => isOld).map(({ name }) => name)]);
const message = "Some browsers of 2022 lack it.";

// Without types, a member is known by its name alone, or by its owner's if it is static.
const properties = newer.flatMap(({ owner, name }) => {
  const isBuiltIn = owner in javascript.builtins;
  if (name.endsWith("_static")) return { object: owner, property: name.replace("_static", "") };
  if (owner === "Navigator") return { object: "navigator", property: name };
  if (oldNames.has(name)) return isBuiltIn ? { object: owner, property: name } : [];
  return isBuiltIn || HANDLED.test(owner) ? { property: name } : [];
});
const globals = [
  ...owners.filter(([, feature]) => !isEverywhere(feature)).map(([name]) => name),
  ...newer.filter(({ owner }) => owner === "Window").map(({ name }) => name),
];

export default [
  {
    files: ["assets/**/*.{js,mjs}"],
    languageOptions: { ecmaVersion: 2022 },
    rules: {
      "no-restricted-properties": ["error", ...new Map(properties.map((entry) => [JSON.stringify(entry), { ...entry, message }])).values()],
      "no-restricted-globals": ["error", ...[...new Set(globals)].map((name) => ({ name, message }))],
      // The parts of ES2022 and before that came to Safari in 16.4.
      "no-restricted-syntax": ["error", "StaticBlock", "Literal[regex.pattern=/\\(\\?<[=!]/]"],
    },
  },
  {
    files: ["assets/**/*.css"],
    language: "css/css",
    plugins: { css },
    rules: {
      // The rule below does not look into a custom property's value.
      "no-restricted-syntax": ["error", "Raw[value=/(light-dark|color-mix|lab|lch)\\(/]"],
      // Baseline counts whole years. Of what is allowed beyond 2021, the first list is in all the
      // browsers above, and the second does no harm where it is ignored.
      "css/use-baseline": ["error", {
        available: 2021,
        allowSelectors: ["backdrop", "focus-visible"],
        allowPropertyValues: { "overflow-wrap": ["anywhere"] },
        allowProperties: [
          ...["appearance", "color-scheme", "contain", "outline", "scroll-behavior"],
          ...["accent-color", "scrollbar-width", "user-select"],
        ],
      }],
    },
  },
];
