import { argumentFixes } from "./calls/argument-fixes";
import type { FixProposer } from "./fix";
import { transferFixes } from "./calls/transfer-fixes";

export const bindingFixes: FixProposer[] = [argumentFixes, transferFixes];
