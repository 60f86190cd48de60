// The facade: all that the CLI, the language server and the renderers see of the engine.
export { ruleNamed, ruleNames, rules } from "./rules";
