import { argumentFixes } from "./kernel-arg/fix";
import type { FixProposer } from "../edits/fix";
import { transferFixes } from "./host-pointer/fix";

export const bindingFixes: FixProposer[] = [argumentFixes, transferFixes];
