import type { FixProposer } from "../edits/fix";
import { printfConversionFixes } from "./printf-format/fix";
import { promoteTableFixes } from "./vec3-table/fix";
import { vectorLiteralFixes } from "./vector-initializer/fix";
import { vectorLoadFixes } from "./misaligned-vector/vector-loads";

/** For the findings inside kernel code. A packed struct is realigned by the struct fixes. */
export const kernelFixes: FixProposer[] = [
  promoteTableFixes,
  vectorLiteralFixes,
  vectorLoadFixes,
  printfConversionFixes,
];
