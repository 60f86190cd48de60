import type { DeviceTarget, HostTarget, Target } from "../model/targets";

export const exitCodes = { clean: 0, findings: 1, couldNotRun: 2 } as const;
export type ExitCode = (typeof exitCodes)[keyof typeof exitCodes];

export interface WorkspaceOptions {
  readonly host?: readonly HostTarget[];
  readonly device?: DeviceTarget;
  readonly define?: readonly string[];
  readonly include?: readonly string[];
  readonly config?: string;
}

export interface ReportOptions extends WorkspaceOptions {
  readonly format: "text" | "json" | "sarif";
  readonly verbose?: boolean;
  readonly strict?: boolean;
  readonly baseline?: string;
}

export interface CheckOptions extends ReportOptions {
  readonly writeBaseline?: string;
}

export interface FixOptions extends ReportOptions {
  readonly unsafe?: boolean;
  readonly dryRun?: boolean;
}

export interface LayoutOptions extends WorkspaceOptions {
  readonly struct?: string;
  readonly target?: Target;
  readonly format: "text" | "json" | "svg";
}
