// The facade: all that the CLI, the language server and the renderers see of the engine.
export { ruleNamed, ruleNames, rules } from "./rules";
export { baselineText, joinBaselines, parseBaseline } from "./baseline/file";
export type { Baseline, BaselineFolders, ParsedBaseline, StoredEntry } from "./baseline/file";
export { fixAll, type FileChange } from "./fix-all";
export type { Outcome, Recording } from "./outcome";
export type { NamedPath } from "./scope";
export { createService, readConfig } from "./service";
export type { Progress, Service } from "./service-api";
export { extensionForEditorId, languageNames, sourceNames } from "./source-names";
export { decodeDump, readingKey } from "./decoding/decode";
export { viewsNamed } from "./struct-names";
export { viewOfPair } from "./views";
