// Gives `long`, `bool`, `size_t` and enum members a type with one size everywhere.
import type { Fix } from "../../model/finding";
import type { MemberLayout } from "../../model/layout";
import type { Pair } from "../../model/pair";
import type { Side } from "../../base/source";
import type { Target } from "../../model/targets";
import { innermostElement, type Type } from "../../model/types";
import type { FixContext } from "../fix";
import { finish, runOn } from "../plan/finish";
import { Plan } from "../plan/plan";
import { withRelatives } from "../plan/relatives";
import { type Shape, shapeOf } from "../../layout/number-shape";
import { deviceSpelling, hostSpelling, styleOf } from "../plan/shapes";
import { isOneToOne, matchingOf, type Twins, withNested } from "../plan/twins";

const varying: Readonly<Record<Side, RegExp>> = {
  device: /^(?:bool|size_t|ptrdiff_t|longlong|ulonglong)$/,
  host: /^(?:bool|size_t|ptrdiff_t|long|ulong|wchar_t)$/,
};

export function useFixedWidthTypes(pair: Pair, context: FixContext): Fix | undefined {
  const plan = new Plan(context);
  runOn(plan, [pair], withNested(fixWidths));
  if (plan.drafts.size === 0) return undefined;
  const relatives = withRelatives([pair], context);
  runOn(plan, relatives, withNested(fixWidths));
  return finish(plan, `Use fixed-width types in ${pair.device.name}`, [pair]);
}

function varies(type: Type, side: Side): boolean {
  const element = innermostElement(type);
  return element.kind === "scalar" && varying[side].test(element.name);
}

function isEnum({ field }: MemberLayout): boolean {
  return innermostElement(field.type).kind === "enum";
}

function fixWidths(plan: Plan, twins: Twins): void {
  for (const { device, host } of matchingOf(plan, twins)?.groups.filter(isOneToOne) ?? []) {
    fixWidth(plan, twins, device[0], host[0]);
  }
}

function fixWidth(plan: Plan, twins: Twins, device: MemberLayout, host: MemberLayout): void {
  const [onDevice, onHost] = [integerShape(device, twins.deviceTarget), integerShape(host, twins.hostTarget)];
  if (!onDevice || !onHost) return;
  // An enum keeps its name unless its size is the trouble. In C++ an integer would not convert back to it.
  const differs = onDevice.size !== onHost.size;
  const keepsHostEnum = isEnum(host) && (twins.host.language === "c++" || !differs);
  const hostVaries = varies(host.field.type, "host") || (isEnum(host) && !keepsHostEnum);
  const deviceVaries = varies(device.field.type, "device") || (differs && (isEnum(device) || keepsHostEnum));

  // A side that is already fixed is followed. If neither is, both take a width that holds the values of either.
  const { kind, size: followedSize } = deviceVaries && !hostVaries ? onHost : onDevice;
  const isSmall = [device, host].some((member) => /bool|enum/.test(nameOf(member)));
  const widest = isSmall ? Math.max(onDevice.size, onHost.size) : 8;
  const size = deviceVaries && hostVaries ? widest : followedSize;

  const forDevice = deviceVaries && deviceSpelling({ ...onDevice, size, kind });
  const forHost =
    hostVaries && hostSpelling({ ...onHost, size, kind: deviceVaries ? kind : onHost.kind }, styleOf(host.owner));
  if (forDevice) plan.retype(device.owner, device.field, forDevice);
  if (forHost) plan.retype(host.owner, host.field, forHost);
  const narrowsHost = forHost && size < Math.max(onHost.size, /long|_t/.test(nameOf(host)) ? 8 : 0);
  if (narrowsHost || (forDevice && size < onDevice.size && !isEnum(host))) {
    const where = narrowsHost ? "on the host" : "in the kernel";
    plan.rewriter.doubt(
      `\`${device.field.name}\` becomes narrower ${where}`,
      (narrowsHost ? host : device).field.place,
    );
  }
  for (const [member, shape, retype] of [
    [device, onDevice, forDevice],
    [host, onHost, forHost],
  ] as const) {
    const changesSign = retype && shapeOf(retype.type, twins.hostTarget)?.kind !== shape.kind;
    if (changesSign && nameOf(member) !== "bool" && !(isEnum(member) && fitsAnySign(member))) {
      plan.rewriter.doubt(`\`${member.field.name}\` changes its sign`, member.field.place);
    }
  }
}

function fitsAnySign({ field }: MemberLayout): boolean {
  const element = innermostElement(field.type);
  return element.kind === "enum" && "min" in element.range && element.range.min >= 0n && element.range.max < 128n;
}

function nameOf({ field }: MemberLayout): string {
  const element = innermostElement(field.type);
  return element.kind === "scalar" ? element.name : element.kind;
}

function integerShape({ field, bits }: MemberLayout, target: Target): Shape | undefined {
  const shape = bits ? undefined : shapeOf(field.type, target);
  return shape?.lanes === 1 && shape.kind !== "floating" ? shape : undefined;
}
