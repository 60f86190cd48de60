// The two fixes that only move host members: they change no type and no order.
import type { Fix } from "../../model/finding";
import type { Pair } from "../../model/pair";
import type { FixContext } from "../fix";
import { finish } from "../plan/finish";
import { Plan } from "../plan/plan";

export function alignHostMembers(pair: Pair, context: FixContext): Fix | undefined {
  return finish(new Plan(context), `Align host members of ${pair.host.name}`, [pair], "alignment");
}

export function insertPadding(pair: Pair, context: FixContext): Fix | undefined {
  return finish(new Plan(context), `Insert padding in ${pair.host.name}`, [pair], "padding");
}
