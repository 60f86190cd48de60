// The style sheet of the HTML report. The byte maps take their colours from it.
import { paletteVariables } from "./svg";

export const reportStyle: string = `
:root { color-scheme: light dark; --page: #fff; --line: #d4d7dc; --good: #17692f; --warn: #855600; --link: #0b57b8; ${paletteVariables("light")} }
@media (prefers-color-scheme: dark) {
  :root { --page: #161616; --line: #3c3c3c; --good: #6fd08c; --warn: #e6b450; --link: #7db7ff; ${paletteVariables("dark")} }
}
body { max-width: 60rem; margin: 0 auto; padding: 1rem 1rem 4rem; background: var(--page); color: var(--ink); font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { margin-bottom: 0; font-size: 1.6rem; }
h2 { margin: 2.2rem 0 0.6rem; font-size: 1.2rem; }
p { margin: 0.5rem 0; }
a { color: var(--link); }
nav a { margin-right: 1rem; }
code, pre, table, .place { font-family: ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", monospace; font-size: 13px; }
pre { margin: 0.3rem 0; padding: 0.4rem 0.6rem; border-radius: 4px; background: var(--paper); white-space: pre-wrap; }
mark { background: none; color: inherit; font-weight: bold; text-decoration: underline wavy var(--alarm); text-underline-offset: 3px; text-decoration-skip-ink: none; }
article, details { margin: 0.5rem 0; padding: 0.5rem 0.8rem; border: 1px solid var(--line); border-radius: 6px; }
:target { outline: 2px solid var(--link); }
summary { cursor: pointer; }
.wide { margin: 0.6rem 0; overflow-x: auto; }
svg { display: block; width: 100%; min-width: 560px; height: auto; }
table { border-collapse: collapse; white-space: nowrap; }
th, td { padding: 0.15rem 0.7rem; border-bottom: 1px solid var(--line); text-align: left; vertical-align: bottom; }
.number { text-align: right; }
.faint, .place { color: var(--faint); }
.good, .warn, .bad { font-weight: 600; }
.good { color: var(--good); }
.warn { color: var(--warn); }
.bad { color: var(--alarm); }
`;
