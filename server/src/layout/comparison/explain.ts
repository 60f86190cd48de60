// Puts a difference into words: its effect, its cause and its remedy.
import { describeType } from "../../model/describe";
import type { MemberLayout } from "../../model/layout";
import { withoutAliases } from "../../model/types";
import { bytes } from "../../base/words";
import { causeOf } from "./cause";
import type { Cause } from "./member-cause";
import { type Difference, compareLayouts } from "./records";

/** The effect and its cause, without the remedy. `where` is as in "on windows-x64". */
export function explainDifference(difference: Difference, where: string, cause: Cause = causeOf(difference)): string {
  return `${effectOf(difference, where)}, because ${cause.because}.${knockOn(difference)}`;
}

/** A clause. */
export function effectOf(difference: Difference, where: string): string {
  let [path, base] = ["", 0];
  while (difference.kind === "inside") {
    path += `${difference.member.field.name}${withoutAliases(difference.member.field.type).kind === "array" ? "[0]" : ""}.`;
    base += difference.member.offset;
    difference = difference.inner;
  }
  const name = (member: MemberLayout): string => `\`${path}${member.field.name}\``;
  const { device, host, member, hostMember } = difference;
  const other =
    member && hostMember && member.field.name !== hostMember.field.name ? `\`${hostMember.field.name}\` is ` : "";
  switch (difference.kind) {
    case "offset": {
      const { offset, bits } = difference.hostMember;
      const bit = bits && bits.offset % 8 !== 0 ? `bit ${bits.offset % 8} of ` : "";
      const inKernel = `${name(difference.member)} is at byte ${base + difference.member.offset} in the kernel`;
      return `${inKernel} but ${other}at ${bit}byte ${base + offset} ${where}`;
    }
    case "swap":
      return `The kernel's ${name(difference.member)} reads what is \`${difference.instead.field.name}\` ${where}`;
    case "width": {
      const { size, bits } = difference.hostMember;
      const width = bits ? `${bits.width} ${bits.width === 1 ? "bit" : "bits"}` : size;
      return `${name(difference.member)} is ${bytes(difference.member.size)} in the kernel but ${other}${width} ${where}`;
    }
    case "bytes":
      return `The bytes of the kernel's ${name(difference.member)} are divided differently ${where}`;
    case "missing":
      return `${name(difference.member)} is at byte ${base + difference.member.offset} in the kernel but past the struct's end ${where}`;
    case "size":
      return `\`${describeType(device.record)}\` is ${bytes(device.size)} in the kernel but ${host.size} ${where}`;
  }
}

function knockOn({ kind, device, host, member }: Difference): string {
  if (!member || kind === "swap") return "";
  const after = device.members.slice(device.members.indexOf(member) + 1);
  const { counterparts } = compareLayouts(device, host);
  const moved = after.filter((later) => (counterparts.get(later) ?? later).offset !== later.offset).length;
  if (moved === 0) return "";
  if (moved < after.length || device.isPartial)
    return moved === 1 ? " One later member moves too." : ` ${moved} later members move too.`;
  return moved === 1 ? " The member after it moves too." : ` The ${moved} members after it move too.`;
}
