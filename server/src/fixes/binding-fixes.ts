import { argumentFixes } from "./argument-fixes";
import type { FixProposer } from "./fix";
import { transferFixes } from "./transfer-fixes";

export const bindingFixes: FixProposer[] = [argumentFixes, transferFixes];
