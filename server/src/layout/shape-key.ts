// A key by which layouts are told apart.
import { layoutOf } from "./measure";
import { remember } from "../base/collections";
import type { RecordLayout } from "../model/layout";
import type { Target } from "../model/targets";
import type { RecordType } from "../model/types";

const shapes: WeakMap<RecordLayout, string> = new WeakMap();

/** Equal for records whose members lie alike. Empty if the layout is unknown. */
export function shapeOf(record: RecordType, target: Target): string {
  const layout = layoutOf(record, target);
  if (layout.kind === "unknown") return "";
  return remember(shapes, layout, () =>
    [layout.size, ...layout.members.map(({ offset, size }) => `${offset}+${size}`)].join(" "),
  );
}
