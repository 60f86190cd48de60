// The build makes this a bundle of its own, so that `lsp`, `--help` and a bad flag do not load the analysis.
export { runCheck } from "./check";
export { runDecode } from "./decode";
export { runExplain } from "./explain";
export { runFix } from "./fix";
export { runKernels } from "./kernels";
export { runLayout } from "./layout";
// The build lists them in the config's JSON schema.
export { ruleNames } from "../engine";
